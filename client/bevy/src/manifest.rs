//! packrat's native manifest. One that has been parsed has no frame outside its page or its source.

use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use serde::Deserialize;

use crate::Animation;

/// A width and a height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl From<Size> for UVec2 {
    fn from(size: Size) -> Self {
        UVec2::new(size.width, size.height)
    }
}

/// A place, measured right and down from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Point<T = f32> {
    pub x: T,
    pub y: T,
}

/// A rectangle in pixels, measured right and down from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Area<T = i32> {
    pub x: T,
    pub y: T,
    pub width: T,
    pub height: T,
}

/// A distance in pixels from each edge.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Edges {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

/// One picture in an atlas. Lengths are in the pixels of the atlas's [scale](crate::Atlas::scale).
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Frame {
    pub key: String,
    /// The position of its page in [`Atlas::pages`](crate::Atlas::pages).
    pub page: usize,
    /// The rectangle as it lies on the page.
    #[serde(rename = "frame")]
    pub area: Area<u32>,
    /// Whether it is stored turned 90° clockwise.
    pub rotated: bool,
    /// The size before trimming.
    pub source: Size,
    /// Where the upright, trimmed picture sits in the source.
    pub offset: Point<u32>,
    /// In fractions of the source.
    pub pivot: Option<Point>,
    /// The edges that do not stretch.
    pub nine_slice: Option<Edges>,
    /// From the edges of a nine-patch to its content.
    pub padding: Option<Edges>,
    /// Named rectangles in the source, such as hit boxes.
    #[serde(default)]
    pub slices: HashMap<String, Area>,
    /// Named places in the source.
    #[serde(default)]
    pub points: HashMap<String, Point>,
}

impl Frame {
    pub(crate) fn corner(&self) -> UVec2 {
        UVec2::new(self.area.x, self.area.y)
    }

    pub(crate) fn stored_size(&self) -> UVec2 {
        UVec2::new(self.area.width, self.area.height)
    }

    pub(crate) fn upright_size(&self) -> UVec2 {
        let size = self.stored_size();
        if self.rotated { size.yx() } else { size }
    }

    pub(crate) fn offset(&self) -> UVec2 {
        UVec2::new(self.offset.x, self.offset.y)
    }

    pub(crate) fn source_size(&self) -> Vec2 {
        UVec2::from(self.source).as_vec2()
    }

    pub(crate) fn is_trimmed(&self) -> bool {
        self.upright_size() != self.source.into()
    }

    fn check(&self, pages: &[Page]) -> Result<(), String> {
        let page = pages.get(self.page);
        let fault = if !page.is_some_and(|page| fits(self.corner(), self.stored_size(), page.size())) {
            "lies outside its page"
        } else if !fits(self.offset(), self.upright_size(), self.source.into()) {
            "lies outside its source"
        } else if self.stored_size().min_element() == 0 {
            "is empty"
        } else {
            return Ok(());
        };
        Err(format!("the frame {:?} {fault}", self.key))
    }
}

/// Whether a rectangle lies within one that starts at zero.
pub(crate) fn fits(corner: UVec2, size: UVec2, within: UVec2) -> bool {
    corner.checked_add(size).is_some_and(|end| end.cmple(within).all())
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Page {
    pub image: String,
    #[serde(default)]
    pub images: HashMap<String, String>,
    width: u32,
    height: u32,
}

impl Page {
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Manifest {
    pub pages: Vec<Page>,
    pub frames: Vec<Frame>,
    pub animations: Vec<Animation>,
    #[serde(default = "full_scale")]
    pub scale: f32,
    #[serde(default)]
    pub premultiplied: bool,
    #[serde(default)]
    pub mipmaps: bool,
    filter: Option<String>,
    wrap: Option<String>,
}

fn full_scale() -> f32 {
    1.0
}

impl Manifest {
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u32,
        }
        match serde_json::from_slice::<Header>(json) {
            Ok(header) if header.format == "packrat" && header.version == 1 => {}
            Err(error) if !error.is_data() => return Err(format!("this is not valid JSON: {error}")),
            _ => return Err(r#"this is not version 1 of packrat's own manifest; add "packrat" to `formats`"#.into()),
        }
        let manifest: Self = serde_json::from_slice(json).map_err(|error| error.to_string())?;
        if !(manifest.scale > 0.0 && manifest.scale.is_finite()) {
            return Err(format!("{} is not a scale", manifest.scale));
        }
        for frame in &manifest.frames {
            frame.check(&manifest.pages)?;
        }
        Ok(manifest)
    }

    /// What the config leaves open is as in the game's default.
    pub fn sampler(&self, default: &ImageSamplerDescriptor) -> ImageSampler {
        let mut sampler = default.clone();
        match self.filter.as_deref() {
            Some("nearest") => {
                sampler.set_filter(ImageFilterMode::Nearest);
                sampler.anisotropy_clamp = 1; // wgpu allows no more with this filter
            }
            Some("linear") => {
                sampler.set_filter(ImageFilterMode::Linear);
            }
            _ => {}
        }
        let wrap = self.wrap.as_deref().unwrap_or_default();
        if wrap.contains('x') {
            sampler.address_mode_u = ImageAddressMode::Repeat;
        }
        if wrap.contains('y') {
            sampler.address_mode_v = ImageAddressMode::Repeat;
        }
        ImageSampler::Descriptor(sampler)
    }
}
