//! Draws scene.json: in each column a sprite from an atlas, and below it what Bevy makes of the source file.

use std::fs;
use std::time::Duration;

use bevy::image::{ImageLoaderSettings, ImageSampler};
use bevy::prelude::*;
use bevy::sprite::{Anchor, BorderRect, SpriteScalingMode};
use bevy_packrat::{Atlas, AtlasSprite};
use serde::Deserialize;

use crate::Stage;

pub const WIDTH: u32 = 1280;

#[derive(Deserialize)]
struct Column {
    packed: Item,
    loose: Item,
}

#[derive(Clone, Component, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "PascalCase")]
pub struct Item {
    /// A manifest, or a picture.
    file: String,
    frame: String,
    animation: String,
    /// The milliseconds at which the animation is held. With none, it plays.
    at: Option<u64>,
    flip_x: bool,
    flip_y: bool,
    size: Option<[f32; 2]>,
    anchor: Option<[f32; 2]>,
    mode: String,
    border: [f32; 4],
    linear: bool,
    ui: bool,
    /// The game adds a trifle to the anchor and the size that it reads.
    nudged: bool,
}

#[derive(Component)]
pub struct Packed(usize);

impl Item {
    fn slicer(&self) -> TextureSlicer {
        let [left, top, right, bottom] = self.border;
        let middle =
            if self.mode == "sliced and tiled" { SliceScaleMode::Tile { stretch_value: 1.0 } } else { default() };
        TextureSlicer {
            border: BorderRect { min_inset: Vec2::new(left, top), max_inset: Vec2::new(right, bottom) },
            center_scale_mode: middle,
            sides_scale_mode: middle,
            max_corner_scale: 1.0,
        }
    }

    /// Writes only what differs from `before`, as a game would.
    fn dress(&self, before: &Item, entity: &mut EntityWorldMut) {
        if let Some(mut node) = entity.get_mut::<ImageNode>() {
            (node.flip_x, node.flip_y) = (self.flip_x, self.flip_y);
            if self.mode != before.mode {
                node.image_mode = match self.mode.as_str() {
                    "" => NodeImageMode::Auto,
                    "stretched" => NodeImageMode::Stretch,
                    _ => NodeImageMode::Sliced(self.slicer()),
                };
            }
            let mut node = entity.get_mut::<Node>().unwrap();
            [node.width, node.height] = self.size.map_or([Val::Auto; 2], |size| size.map(px));
            return;
        }
        let mut sprite = entity.get_mut::<Sprite>().unwrap();
        (sprite.flip_x, sprite.flip_y) = (self.flip_x, self.flip_y);
        if self.size != before.size {
            sprite.custom_size = self.size.map(Vec2::from);
        }
        if self.mode != before.mode {
            sprite.image_mode = match self.mode.as_str() {
                "" => SpriteImageMode::Auto,
                "tiled" => SpriteImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 1.0 },
                "fitted" => SpriteImageMode::Scale(SpriteScalingMode::FitCenter),
                _ => SpriteImageMode::Sliced(self.slicer()),
            };
        }
        if self.nudged {
            sprite.custom_size = sprite.custom_size.map(|size| size + 0.0001);
            entity.get_mut::<Anchor>().unwrap().0 += 0.0001;
        }
        if let Some(anchor) = self.anchor.filter(|_| self.anchor != before.anchor) {
            entity.insert(Anchor(anchor.into()));
        }
    }

    fn spawn(&self, world: &mut World, art: impl Bundle, column: usize, row: usize) -> Entity {
        let (x, y) = (column as f32 * 64.0, row as f32 * 64.0);
        if self.ui {
            let node = Node { position_type: PositionType::Absolute, left: px(x), top: px(y), ..default() };
            if column.is_multiple_of(2) {
                world.spawn((art, node, Item::default())).id()
            } else {
                world.spawn((art, Item::default())).insert(node).id()
            }
        } else {
            let place = world.resource::<Stage>().at(x + 32.0, y + 32.0);
            world.spawn((art, place, Item::default())).id()
        }
    }

    fn spawn_loose(&self, world: &mut World, column: usize) -> Entity {
        let sampler = if self.linear { ImageSampler::linear() } else { ImageSampler::Default };
        let loading = world.resource::<AssetServer>().load_builder();
        let loading =
            loading.with_settings(move |settings: &mut ImageLoaderSettings| settings.sampler = sampler.clone());
        let image = loading.load(self.file.clone());
        if self.ui {
            self.spawn(world, ImageNode::new(image), column, 1)
        } else {
            self.spawn(world, Sprite::from_image(image), column, 1)
        }
    }
}

/// The sprites from atlases last from one scene to the next.
pub fn update(
    world: &mut World,
    mut last: Local<String>,
    mut packed: Local<Vec<Entity>>,
    mut loose: Local<Vec<Entity>>,
) {
    let text = fs::read_to_string("scene.json").unwrap();
    if text == *last {
        return;
    }
    let columns: Vec<Column> = serde_json::from_str(&text).unwrap();
    *last = text;
    for entity in loose.drain(..) {
        world.despawn(entity);
    }
    for (number, column) in columns.into_iter().enumerate() {
        if !column.loose.file.is_empty() {
            let entity = column.loose.spawn_loose(world, number);
            column.loose.dress(&default(), &mut world.entity_mut(entity));
            loose.push(entity);
        }

        let item = column.packed;
        if item.frame.is_empty() && item.animation.is_empty() {
            let picture = (!item.file.is_empty()).then(|| world.resource::<AssetServer>().load(item.file));
            let mut entity = world.entity_mut(packed[number]);
            entity.remove::<AtlasSprite>();
            if let Some(image) = picture {
                entity.insert(Sprite::from_image(image));
            }
            continue;
        }
        let atlas = world.resource::<AssetServer>().load(item.file.clone());
        if number == packed.len() {
            packed.push(item.spawn(world, (AtlasSprite::frame(atlas.clone(), &item.frame), Packed(number)), number, 0));
        }
        let mut entity = world.entity_mut(packed[number]);
        let mut sprite = entity.get_mut::<AtlasSprite>().unwrap();
        sprite.atlas = atlas;
        if item.animation.is_empty() {
            sprite.show(&item.frame);
        } else {
            sprite.play(&item.animation);
        }
        sprite.speed = 1.0;
        if let Some(at) = item.at {
            (sprite.speed, sprite.elapsed) = (0.0, Duration::from_millis(at));
        }
        let before = entity.take::<Item>().unwrap();
        item.dress(&before, &mut entity);
        entity.insert(item);
    }
    println!("read a scene");
}

pub fn report_ends(sprites: Query<(&Packed, &AtlasSprite)>, atlases: Res<Assets<Atlas>>, mut last: Local<Vec<usize>>) {
    let mut finished: Vec<_> =
        sprites.iter().filter(|(_, sprite)| sprite.finished(&atlases)).map(|(packed, _)| packed.0).collect();
    finished.sort();
    if finished != *last {
        println!("finished {finished:?}");
        *last = finished;
    }
}
