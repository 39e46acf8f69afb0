//! Puts frames on the image nodes of Bevy's UI.

use std::collections::BTreeSet;

use bevy::image::TRANSPARENT_IMAGE_HANDLE;
use bevy::prelude::*;
use bevy::ui::widget::ImageMeasure;
use bevy::ui::{ComputedUiRenderTargetInfo, ContentSize, NodeMeasure, UiSystems};

use crate::overridden::Overridden;
use crate::problems::Problems;
use crate::{Atlas, AtlasSprite, PackratSystems};

pub fn plugin(app: &mut App) {
    let measure = measure.after(UiSystems::Content).before(UiSystems::Layout);
    app.add_observer(equip)
        .configure_sets(PostUpdate, PackratSystems.before(UiSystems::Content))
        .add_systems(PostUpdate, (update.in_set(PackratSystems), measure));
}

/// If the `Node` comes second, the entity has been given a sprite by then.
fn equip(
    added: On<Add, (AtlasSprite, Node)>,
    nodes: Query<(), (With<AtlasSprite>, With<Node>)>,
    mut commands: Commands,
) {
    if nodes.contains(added.entity) {
        let mut entity = commands.entity(added.entity);
        entity.try_remove::<Sprite>().try_insert_if_new((ImageNode::default(), Settings::default()));
    }
}

#[derive(Component, Clone, Default)]
struct Settings {
    mode: Overridden<NodeImageMode>,
    /// The size of the source art, if the game lets the picture give the node its size.
    natural_size: Option<Vec2>,
}

fn update(
    mut nodes: Query<(&AtlasSprite, &mut ImageNode, &mut Settings)>,
    mut atlases: ResMut<Assets<Atlas>>,
    mut images: ResMut<Assets<Image>>,
    mut logged: Local<Problems>,
) {
    let mut problems = BTreeSet::new();
    for (named, mut node, mut settings) in &mut nodes {
        let atlas = atlases.get_mut_untracked(&named.atlas);
        match atlas.map(|atlas| settings.show(named, atlas, &mut images, &mut node)) {
            Some(Ok(())) => {}
            failed => {
                problems.extend(failed.and_then(Result::err).map(|problem| named.describe(&problem)));
                settings.natural_size = None;
                node.map_unchanged(|node| &mut node.image).set_if_neq(TRANSPARENT_IMAGE_HANDLE);
            }
        }
    }
    logged.replace(problems);
}

impl Settings {
    fn show(
        &mut self,
        named: &AtlasSprite,
        atlas: &mut Atlas,
        images: &mut Assets<Image>,
        node: &mut Mut<ImageNode>,
    ) -> Result<(), String> {
        let number = named.frame_number(atlas)?;
        let piece = atlas.piece(number, true, images)?;
        let frame = &atlas.frames()[number];
        let mode = self.mode.read(&node.image_mode);
        let natural_size = (mode == NodeImageMode::Auto).then(|| frame.source_size() / atlas.scale());
        let mode = self.mode.write(match mode {
            NodeImageMode::Auto => atlas.slicer(frame, &default()).map_or(NodeImageMode::Auto, NodeImageMode::Sliced),
            NodeImageMode::Sliced(slicer) => NodeImageMode::Sliced(atlas.slicer(frame, &slicer).unwrap_or(slicer)),
            other => other,
        });
        let rect = Some(piece.rect);
        if node.image != piece.image
            || node.rect != rect
            || node.image_mode != mode
            || self.natural_size != natural_size
        {
            (node.image, node.rect, node.image_mode) = (piece.image, rect, mode);
            self.natural_size = natural_size;
        }
        Ok(())
    }
}

/// Bevy would give a nine-slice no size, and a scaled variant that of its own pixels.
fn measure(mut nodes: Query<(Ref<ImageNode>, Ref<ComputedUiRenderTargetInfo>, &Settings, &mut ContentSize)>) {
    for (node, target, settings, mut content) in &mut nodes {
        if let Some(size) = settings.natural_size
            && (node.is_changed() || target.is_changed())
        {
            let size = size * target.scale_factor();
            content.set(NodeMeasure::Image(ImageMeasure { size, visual_box: node.visual_box }));
        }
    }
}
