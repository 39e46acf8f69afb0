//! Puts frames on sprites.

use std::collections::BTreeSet;

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::image::TRANSPARENT_IMAGE_HANDLE;
use bevy::prelude::*;
use bevy::sprite::Anchor;

use crate::atlas::Piece;
use crate::problems::Problems;
use crate::{Atlas, AtlasSprite, Frame};

/// Draws as `Auto` does. Bevy keeps a sprite's slices when its mode goes back to `Auto`, and this replaces them.
const ONE_SLICE: SpriteImageMode = SpriteImageMode::Tiled { tile_x: false, tile_y: false, stretch_value: 1.0 };

#[cfg(feature = "ui")]
type NotInUi = Without<Node>;
#[cfg(not(feature = "ui"))]
type NotInUi = ();

/// Runs after picking, which needs sprites as they were drawn, and before the game's own systems.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct GiveBack;

/// Runs before all that Bevy works out from a sprite. Slices could otherwise be waited for only through the renderer's crate.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Show;

pub fn plugin(app: &mut App) {
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_after(PreUpdate, GiveBack);
    order.insert_before(PostUpdate, Show);
    app.add_observer(equip).add_systems(GiveBack, give_back).add_systems(Show, (update, release));
}

fn equip(added: On<Add, AtlasSprite>, sprites: Query<(), NotInUi>, mut commands: Commands) {
    if sprites.contains(added.entity) {
        commands.entity(added.entity).try_insert_if_new((Sprite::default(), Settings::default()));
    }
}

/// The fields that the game sets for the untrimmed frame, and that Bevy needs for the piece that is drawn.
#[derive(Clone, Default, PartialEq)]
struct Look {
    size: Option<Vec2>,
    mode: SpriteImageMode,
    anchor: Anchor,
}

impl Look {
    fn of(sprite: &Sprite, anchor: &Anchor) -> Self {
        Self { size: sprite.custom_size, mode: sprite.image_mode.clone(), anchor: *anchor }
    }

    /// Bevy is not told, since it never sees the game's own values.
    fn put(&self, sprite: &mut Mut<Sprite>, anchor: &mut Mut<Anchor>) {
        let sprite = sprite.bypass_change_detection();
        (sprite.custom_size, sprite.image_mode) = (self.size, self.mode.clone());
        *anchor.bypass_change_detection() = self.anchor;
    }
}

/// A sprite holds `drawn` from `PostUpdate` to the end of `PreUpdate`, and otherwise `asked`. So whatever the game
/// reads, copies or changes is its own.
#[derive(Component, Clone, Default)]
struct Settings {
    asked: Look,
    drawn: Look,
    holds_drawn: bool,
    picture: Option<(AssetId<Image>, Rect)>,
    /// Without an anchor of the game's, the frame's pivot applies.
    has_anchor: bool,
    was_sliced: bool,
}

fn give_back(mut sprites: Query<(&mut Sprite, &mut Anchor, &mut Settings)>) {
    for (mut sprite, mut anchor, mut settings) in &mut sprites {
        settings.read(&sprite, &anchor);
        settings.asked.put(&mut sprite, &mut anchor);
        settings.holds_drawn = false;
    }
}

fn update(
    mut sprites: Query<(&AtlasSprite, &mut Sprite, &mut Anchor, &mut Settings)>,
    mut atlases: ResMut<Assets<Atlas>>,
    mut images: ResMut<Assets<Image>>,
    mut logged: Local<Problems>,
) {
    let mut problems = BTreeSet::new();
    for (named, mut sprite, mut anchor, mut settings) in &mut sprites {
        settings.read(&sprite, &anchor);
        // A system does not see its own changes, so this one is the game's, whatever its value.
        settings.has_anchor |= settings.asked.anchor != Anchor::CENTER || anchor.is_changed() && !settings.is_added();
        let flipped = BVec2::new(sprite.flip_x, sprite.flip_y);
        let atlas = atlases.get_mut_untracked(&named.atlas);
        let (look, image, rect) = match atlas.map(|atlas| settings.show(named, atlas, &mut images, flipped)) {
            Some(Ok((look, piece))) => (look, piece.image, Some(piece.rect)),
            failed => {
                problems.extend(failed.and_then(Result::err).map(|problem| named.describe(&problem)));
                (settings.asked.clone(), TRANSPARENT_IMAGE_HANDLE, sprite.rect)
            }
        };
        look.put(&mut sprite, &mut anchor);
        settings.picture = rect.map(|rect| (image.id(), rect));
        if (&look, &image, rect) != (&settings.drawn, &sprite.image, sprite.rect) {
            (sprite.image, sprite.rect) = (image, rect); // which has Bevy work out its bounds and slices again
        }
        (settings.drawn, settings.holds_drawn) = (look, true);
    }
    logged.replace(problems);
}

/// A sprite that has lost its `AtlasSprite` stays as it was drawn, unless the game gave it another picture too.
fn release(
    mut sprites: Query<(Entity, &mut Sprite, &mut Anchor, &Settings), Without<AtlasSprite>>,
    mut commands: Commands,
) {
    for (entity, mut sprite, mut anchor, settings) in &mut sprites {
        if settings.picture == sprite.rect.map(|rect| (sprite.image.id(), rect)) && settings.picture.is_some() {
            settings.drawn.put(&mut sprite, &mut anchor);
        }
        commands.entity(entity).try_remove::<Settings>();
    }
}

impl Settings {
    /// Takes what the game has put in the sprite.
    fn read(&mut self, sprite: &Sprite, anchor: &Anchor) {
        let now = Look::of(sprite, anchor);
        if !self.holds_drawn || now.size != self.drawn.size {
            self.asked.size = now.size;
        }
        if !self.holds_drawn || now.mode != self.drawn.mode {
            self.asked.mode = now.mode;
        }
        if !self.holds_drawn || now.anchor != self.drawn.anchor {
            self.asked.anchor = now.anchor;
        }
    }

    /// Works out what to draw, and how.
    fn show(
        &mut self,
        named: &AtlasSprite,
        atlas: &mut Atlas,
        images: &mut Assets<Image>,
        flipped: BVec2,
    ) -> Result<(Look, Piece), String> {
        let number = named.frame_number(atlas)?;
        let size = self.asked.size;
        let frame = &atlas.frames()[number];
        let mut mode = match self.asked.mode.clone() {
            SpriteImageMode::Auto => {
                atlas.slicer(frame, &default()).map_or(SpriteImageMode::Auto, SpriteImageMode::Sliced)
            }
            SpriteImageMode::Sliced(slicer) => SpriteImageMode::Sliced(atlas.slicer(frame, &slicer).unwrap_or(slicer)),
            other => other,
        };
        let piece = atlas.piece(number, size.is_some() || mode != SpriteImageMode::Auto, images)?;
        let anchor = self.place(&atlas.frames()[number], &piece, flipped);

        self.was_sliced |= mode.uses_slices();
        if self.was_sliced && mode == SpriteImageMode::Auto {
            mode = ONE_SLICE;
        }
        // With no size, Bevy would tile over the size of the whole page.
        let needs_size = atlas.scale() != 1.0 || matches!(mode, SpriteImageMode::Tiled { .. });
        let size = size.or(needs_size.then(|| piece.rect.size() / atlas.scale()));
        Ok((Look { size, mode, anchor }, piece))
    }

    /// A flip mirrors the picture about its pivot. Without one, it mirrors it within its source, as Bevy does.
    fn place(&self, frame: &Frame, piece: &Piece, flipped: BVec2) -> Anchor {
        const Y_UP: Vec2 = Vec2::new(1.0, -1.0);
        let mirror = Vec2::select(flipped, Vec2::NEG_ONE, Vec2::ONE) * Y_UP;
        let origin = match frame.pivot {
            Some(pivot) if !self.has_anchor => (Vec2::new(pivot.x, pivot.y) - 0.5) * mirror,
            _ => self.asked.anchor.as_vec(),
        };
        // Both are measured from the middle of the source.
        let (source, size) = (frame.source_size(), piece.rect.size());
        let middle = (piece.offset + (size - source) / 2.0) * mirror;
        Anchor((origin * source - middle) / size)
    }
}
