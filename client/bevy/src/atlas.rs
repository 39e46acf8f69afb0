//! The asset.

use std::time::Duration;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::sprite::BorderRect;

use crate::animation::Moment;
use crate::manifest::Manifest;
use crate::{Animation, Frame, pixels};

/// The frames, animations and pages of an `atlas.json`. A save replaces them all in one step, with an
/// `AssetEvent::Modified`.
#[derive(Asset, TypePath)]
pub struct Atlas {
    pub(crate) manifest: Manifest,
    #[dependency]
    pub(crate) pages: Vec<Handle<Image>>,
    frame_numbers: HashMap<String, usize>,
    animation_numbers: HashMap<String, usize>,
    /// By frame number. They are made when first drawn, and go with this state of the atlas.
    cutouts: HashMap<usize, Handle<Image>>,
    /// False until the follower has noticed this value, which tells it that Bevy has read the files again.
    #[cfg(feature = "follow")]
    pub(crate) noticed: bool,
}

/// What to draw for a frame: an upright rectangle of an image.
pub(crate) struct Piece {
    pub image: Handle<Image>,
    pub rect: Rect,
    /// Where the rectangle sits in the frame's source.
    pub offset: Vec2,
}

impl Atlas {
    /// There must be an image for each page of the manifest.
    pub(crate) fn new(manifest: Manifest, pages: Vec<Handle<Image>>) -> Self {
        Self {
            frame_numbers: manifest.frames.iter().map(|frame| frame.key.clone()).zip(0..).collect(),
            animation_numbers: manifest.animations.iter().map(|animation| animation.name.clone()).zip(0..).collect(),
            manifest,
            pages,
            cutouts: default(),
            #[cfg(feature = "follow")]
            noticed: false,
        }
    }

    pub fn frames(&self) -> &[Frame] {
        &self.manifest.frames
    }

    pub fn frame(&self, key: &str) -> Option<&Frame> {
        self.frame_numbers.get(key).map(|&number| &self.frames()[number])
    }

    pub fn animations(&self) -> &[Animation] {
        &self.manifest.animations
    }

    pub fn animation(&self, name: &str) -> Option<&Animation> {
        self.animation_numbers.get(name).map(|&number| &self.animations()[number])
    }

    /// The frame that an animation shows after a time, following `loop` and `next`.
    pub fn frame_at(&self, name: &str, elapsed: Duration) -> Option<&Frame> {
        self.frame(self.moment(name, elapsed)?.key)
    }

    /// The pages, with straight alpha. Each keeps its handle through a save.
    pub fn pages(&self) -> &[Handle<Image>] {
        &self.pages
    }

    /// The size of this variant, relative to the source art.
    pub fn scale(&self) -> f32 {
        self.manifest.scale
    }

    pub(crate) fn moment(&self, name: &str, elapsed: Duration) -> Option<Moment<'_>> {
        Some(self.animation(name)?.at(elapsed, |next| self.animation(next)))
    }

    pub(crate) fn frame_number(&self, key: &str) -> Option<usize> {
        self.frame_numbers.get(key).copied()
    }

    /// Bevy cannot turn a rectangle, or stretch the edges that were trimmed off it. A frame that needs either
    /// is drawn from a copy, which is what its source file would have given.
    pub(crate) fn piece(
        &mut self,
        number: usize,
        untrimmed: bool,
        images: &mut Assets<Image>,
    ) -> Result<Piece, String> {
        let frame = &self.manifest.frames[number];
        let page = &self.pages[frame.page];
        let setting = if frame.rotated {
            "rotate"
        } else if untrimmed && frame.is_trimmed() {
            "trim"
        } else {
            let corner = frame.corner().as_vec2();
            let rect = Rect::from_corners(corner, corner + frame.stored_size().as_vec2());
            return Ok(Piece { image: page.clone(), rect, offset: frame.offset().as_vec2() });
        };
        if !self.cutouts.contains_key(&number) {
            let page = images.get(page).ok_or("the game has removed a page")?;
            let cutout = pixels::cut_out(page, frame).map_err(|why| {
                format!("the frame {:?} cannot be copied, because {why}; set `{setting} = false`", frame.key)
            })?;
            self.cutouts.insert(number, images.add(cutout));
        }
        let rect = Rect::from_corners(Vec2::ZERO, frame.source_size());
        Ok(Piece { image: self.cutouts[&number].clone(), rect, offset: Vec2::ZERO })
    }

    /// The game's slicer with a frame's nine-slice, if it has one. Corners keep the size of the source art.
    pub(crate) fn slicer(&self, frame: &Frame, game: &TextureSlicer) -> Option<TextureSlicer> {
        let edges = frame.nine_slice?;
        Some(TextureSlicer {
            border: BorderRect {
                min_inset: Vec2::new(edges.left, edges.top),
                max_inset: Vec2::new(edges.right, edges.bottom),
            },
            max_corner_scale: game.max_corner_scale / self.scale(),
            ..game.clone()
        })
    }
}
