//! The component that names a frame or an animation.

use std::time::Duration;

use bevy::prelude::*;

use crate::{Atlas, Frame};

/// Shows a frame or an animation on the entity's `ImageNode`, or else on its `Sprite`, which is added if it is
/// missing. The colour, flips, `custom_size`, `image_mode` and `Anchor` work as they would with the source file.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone)]
pub struct AtlasSprite {
    pub atlas: Handle<Atlas>,
    /// How long the animation has played. Set it to zero to start again.
    pub elapsed: Duration,
    /// How fast the animation plays: 1 as the art says, and 0 or less not at all.
    pub speed: f32,
    name: String,
    animated: bool,
}

impl AtlasSprite {
    /// Shows the frame with this key.
    pub fn frame(atlas: Handle<Atlas>, key: impl Into<String>) -> Self {
        Self { atlas, elapsed: Duration::ZERO, speed: 1.0, name: key.into(), animated: false }
    }

    /// Plays the animation with this name, from when the atlas has loaded.
    pub fn animation(atlas: Handle<Atlas>, name: impl Into<String>) -> Self {
        Self { animated: true, ..Self::frame(atlas, name) }
    }

    /// Changes to a frame.
    pub fn show(&mut self, key: &str) {
        key.clone_into(&mut self.name);
        self.animated = false;
    }

    /// Starts an animation, unless it is the one that was started last. So a game may call this on every frame.
    pub fn play(&mut self, name: &str) {
        if !self.animated || self.name != name {
            name.clone_into(&mut self.name);
            self.animated = true;
            self.elapsed = Duration::ZERO;
        }
    }

    /// The key or the animation that was given last.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The frame that shows now, if the atlas has loaded and holds it.
    pub fn current<'a>(&self, atlases: &'a Assets<Atlas>) -> Option<&'a Frame> {
        let atlas = atlases.get(&self.atlas)?;
        Some(&atlas.frames()[self.frame_number(atlas).ok()?])
    }

    /// Whether the animation, and each `next` after it, has played to its end.
    pub fn finished(&self, atlases: &Assets<Atlas>) -> bool {
        let atlas = atlases.get(&self.atlas).filter(|_| self.animated);
        atlas.and_then(|atlas| atlas.moment(&self.name, self.elapsed)).is_some_and(|moment| moment.finished)
    }

    pub(crate) fn frame_number(&self, atlas: &Atlas) -> Result<usize, String> {
        let mut key = self.name.as_str();
        if self.animated {
            key = atlas.moment(key, self.elapsed).ok_or_else(|| format!("there is no animation {key:?}"))?.key;
        }
        atlas.frame_number(key).ok_or_else(|| format!("there is no frame {key:?}"))
    }

    pub(crate) fn describe(&self, problem: &str) -> String {
        self.atlas.path().map_or_else(|| problem.into(), |path| format!("{path}: {problem}"))
    }
}

pub fn advance(time: Res<Time>, atlases: Res<Assets<Atlas>>, mut sprites: Query<&mut AtlasSprite>) {
    for mut sprite in &mut sprites {
        if sprite.animated && atlases.contains(&sprite.atlas) {
            let step = Duration::try_from_secs_f64(time.delta_secs_f64() * f64::from(sprite.speed));
            sprite.elapsed = sprite.elapsed.saturating_add(step.unwrap_or_default());
        }
    }
}
