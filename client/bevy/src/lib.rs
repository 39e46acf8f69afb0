//! Loads packrat's sprite atlases in Bevy. With the `follow` feature, saved art also appears in the
//! running game.
//!
//! Add [`PackratPlugin`], load an `atlas.json` as an [`Atlas`], and spawn an [`AtlasSprite`].

mod animation;
mod atlas;
mod component;
#[cfg(feature = "follow")]
mod follow;
mod loader;
mod manifest;
#[cfg(feature = "ui")]
mod node;
#[cfg(feature = "ui")]
mod overridden;
mod pixels;
mod problems;
mod sprite;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;

pub use animation::Animation;
pub use atlas::Atlas;
pub use component::AtlasSprite;
#[cfg(feature = "follow")]
pub use follow::{FollowPlugin, Following};
pub use manifest::{Area, Edges, Frame, Point, Size};

/// Loads each [`Atlas`], and draws each [`AtlasSprite`]. Add it after `DefaultPlugins`.
pub struct PackratPlugin;

/// The systems in `PostUpdate` that put the current frames on image nodes. Sprites have theirs as it begins.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct PackratSystems;

impl Plugin for PackratPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<Atlas>()
            .preregister_asset_loader::<loader::AtlasLoader>(&[])
            // An image reaches the renderer with its event, which must not be a frame later than its sprite.
            .configure_sets(PostUpdate, PackratSystems.before(AssetEventSystems))
            .add_systems(PreUpdate, component::advance)
            .add_plugins(sprite::plugin);
        #[cfg(feature = "ui")]
        app.add_plugins(node::plugin);
    }

    // Only now is it known which encodings the graphics card has.
    fn finish(&self, app: &mut App) {
        let loader = loader::AtlasLoader::new(app);
        app.register_asset_loader(loader);
    }
}
