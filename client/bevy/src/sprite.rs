//! Puts frames on sprites.

use std::collections::BTreeSet;

use bevy::camera::visibility::VisibilitySystems;
use bevy::image::TRANSPARENT_IMAGE_HANDLE;
use bevy::prelude::*;
use bevy::sprite::{Anchor, SpriteSystems};

use crate::atlas::Piece;
use crate::overridden::Overridden;
use crate::problems::Problems;
use crate::{Atlas, AtlasSprite, Frame, PackratSystems};

/// Draws as `Auto` does. Bevy keeps a sprite's slices when its mode goes back to `Auto`, and this replaces them.
const ONE_SLICE: SpriteImageMode = SpriteImageMode::Tiled { tile_x: false, tile_y: false, stretch_value: 1.0 };

#[cfg(feature = "ui")]
type NotInUi = Without<Node>;
#[cfg(not(feature = "ui"))]
type NotInUi = ();

pub fn plugin(app: &mut App) {
    let set = PackratSystems.before(SpriteSystems::ComputeSlices).before(VisibilitySystems::CalculateBounds);
    app.add_observer(equip).configure_sets(PostUpdate, set).add_systems(PostUpdate, update.in_set(PackratSystems));
}

fn equip(added: On<Add, AtlasSprite>, sprites: Query<(), NotInUi>, mut commands: Commands) {
    if sprites.contains(added.entity) {
        commands.entity(added.entity).try_insert_if_new((Sprite::default(), Settings::default()));
    }
}

/// What the game asked of the sprite, which holds for the untrimmed frame.
#[derive(Component, Clone, Default)]
struct Settings {
    size: Overridden<Option<Vec2>>,
    mode: Overridden<SpriteImageMode>,
    /// With none, the frame's pivot applies.
    anchor: Option<Anchor>,
    written_anchor: Anchor,
    was_sliced: bool,
}

fn update(
    mut sprites: Query<(&AtlasSprite, &mut Sprite, &mut Anchor, &mut Settings)>,
    mut atlases: ResMut<Assets<Atlas>>,
    mut images: ResMut<Assets<Image>>,
    mut logged: Local<Problems>,
) {
    let mut problems = BTreeSet::new();
    for (named, mut sprite, mut anchor, mut settings) in &mut sprites {
        // A system does not see its own changes, so this one is the game's, whatever its value.
        if *anchor != settings.written_anchor || anchor.is_changed() && !settings.is_added() {
            settings.anchor = Some(*anchor);
        }
        let atlas = atlases.get_mut_untracked(&named.atlas);
        match atlas.map(|atlas| settings.show(named, atlas, &mut images, &mut sprite)) {
            Some(Ok(placed)) => {
                anchor.set_if_neq(placed);
            }
            failed => {
                problems.extend(failed.and_then(Result::err).map(|problem| named.describe(&problem)));
                sprite.reborrow().map_unchanged(|sprite| &mut sprite.image).set_if_neq(TRANSPARENT_IMAGE_HANDLE);
            }
        }
        settings.written_anchor = *anchor;
    }
    logged.replace(problems);
}

impl Settings {
    /// Gives the anchor that goes with what it wrote.
    fn show(
        &mut self,
        named: &AtlasSprite,
        atlas: &mut Atlas,
        images: &mut Assets<Image>,
        sprite: &mut Mut<Sprite>,
    ) -> Result<Anchor, String> {
        let number = named.frame_number(atlas)?;
        let size = self.size.read(&sprite.custom_size);
        let frame = &atlas.frames()[number];
        let mut mode = match self.mode.read(&sprite.image_mode) {
            SpriteImageMode::Auto => {
                atlas.slicer(frame, &default()).map_or(SpriteImageMode::Auto, SpriteImageMode::Sliced)
            }
            SpriteImageMode::Sliced(slicer) => SpriteImageMode::Sliced(atlas.slicer(frame, &slicer).unwrap_or(slicer)),
            other => other,
        };
        // Drawn untrimmed, a sprite keeps the `custom_size` that the game gave it, and the game can read it back.
        let piece = atlas.piece(number, size.is_some() || mode != SpriteImageMode::Auto, images)?;
        let anchor = self.place(&atlas.frames()[number], &piece, BVec2::new(sprite.flip_x, sprite.flip_y));

        self.was_sliced |= mode.uses_slices();
        if self.was_sliced && mode == SpriteImageMode::Auto {
            mode = ONE_SLICE;
        }
        // With no size, Bevy would tile over the size of the whole page.
        let needs_size = atlas.scale() != 1.0 || matches!(mode, SpriteImageMode::Tiled { .. });
        let size = self.size.write(size.or(needs_size.then(|| piece.rect.size() / atlas.scale())));
        let mode = self.mode.write(mode);

        let wanted = (piece.image, Some(piece.rect), size, mode);
        if (&sprite.image, sprite.rect, sprite.custom_size, &sprite.image_mode)
            != (&wanted.0, wanted.1, wanted.2, &wanted.3)
        {
            (sprite.image, sprite.rect, sprite.custom_size, sprite.image_mode) = wanted;
        }
        Ok(anchor)
    }

    /// A flip mirrors the picture about its pivot. Without one, it mirrors it within its source, as Bevy does.
    fn place(&self, frame: &Frame, piece: &Piece, flipped: BVec2) -> Anchor {
        const Y_UP: Vec2 = Vec2::new(1.0, -1.0);
        let mirror = Vec2::select(flipped, Vec2::NEG_ONE, Vec2::ONE) * Y_UP;
        let origin = match (self.anchor, frame.pivot) {
            (None, Some(pivot)) => (Vec2::new(pivot.x, pivot.y) - 0.5) * mirror,
            (anchor, _) => anchor.unwrap_or_default().as_vec(),
        };
        // Both are measured from the middle of the source.
        let (source, size) = (frame.source_size(), piece.rect.size());
        let middle = (piece.offset + (size - source) / 2.0) * mirror;
        Anchor((origin * source - middle) / size)
    }
}
