//! Work on pages in main memory.

use bevy::asset::RenderAssetUsages;
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::prelude::*;

use crate::Frame;

/// The largest texture side of common graphics cards.
const MAX_SIDE: u32 = 16384;

/// Gives an image with straight alpha, which is what Bevy blends. Unless it is compressed, it has four bytes a pixel.
pub fn decode(
    file: &[u8],
    extension: &str,
    formats: CompressedImageFormats,
    premultiplied: bool,
) -> Result<Image, String> {
    let kind = ImageType::Extension(extension);
    let mut image = Image::from_buffer(file, kind, formats, true, ImageSampler::Default, RenderAssetUsages::all())
        .map_err(|error| error.to_string())?;
    if !image.texture_descriptor.format.is_srgb() {
        return Err("it does not hold 8-bit colour".into());
    }
    if premultiplied {
        let data = bytes_mut(&mut image)
            .ok_or(r#"Bevy blends straight alpha, and a compressed page cannot be converted; set `alpha = "bleed"`"#)?;
        unpremultiply(data);
    }
    Ok(image)
}

fn unpremultiply(data: &mut [u8]) {
    for [colour @ .., alpha] in data.as_chunks_mut::<4>().0 {
        if !matches!(*alpha, 0 | 255) {
            let alpha = u32::from(*alpha);
            *colour = colour.map(|value| ((u32::from(value) * 255 + alpha / 2) / alpha).min(255) as u8);
        }
    }
}

/// The pixels, if they can be read one by one.
pub fn bytes(image: &Image) -> Option<&[u8]> {
    image.data.as_deref().filter(|_| !image.is_compressed())
}

fn bytes_mut(image: &mut Image) -> Option<&mut [u8]> {
    let compressed = image.is_compressed();
    image.data.as_deref_mut().filter(|_| !compressed)
}

fn byte_at(width: u32, x: u32, y: u32) -> usize {
    4 * (y as usize * width as usize + x as usize)
}

/// Replaces a rectangle, which must lie within the page.
#[cfg(feature = "follow")]
pub fn paste(page: &mut Image, corner: UVec2, patch: &Image) {
    let width = page.width();
    let (Some(to), Some(from)) = (bytes_mut(page), bytes(patch)) else {
        return;
    };
    for (y, row) in (corner.y..).zip(from.chunks_exact(4 * patch.width() as usize)) {
        to[byte_at(width, corner.x, y)..][..row.len()].copy_from_slice(row);
    }
}

/// Copies a frame out of its page, upright and untrimmed.
pub fn cut_out(page: &Image, frame: &Frame) -> Result<Image, &'static str> {
    let from = bytes(page).ok_or("its page is compressed")?;
    let source = UVec2::from(frame.source);
    if source.max_element() > MAX_SIDE {
        return Err("it is too large for a texture");
    }
    if !crate::manifest::fits(frame.corner(), frame.stored_size(), page.size()) {
        return Err("the game has resized its page");
    }
    let mut to = vec![0; byte_at(source.x, 0, source.y)];
    let (area, offset, size) = (frame.area, frame.offset, frame.upright_size());
    for y in 0..size.y {
        let row = &mut to[byte_at(source.x, offset.x, offset.y + y)..][..4 * size.x as usize];
        if frame.rotated {
            for (x, pixel) in (0..).zip(row.chunks_exact_mut(4)) {
                let at = byte_at(page.width(), area.x + area.width - 1 - y, area.y + x);
                pixel.copy_from_slice(&from[at..][..4]);
            }
        } else {
            row.copy_from_slice(&from[byte_at(page.width(), area.x, area.y + y)..][..row.len()]);
        }
    }
    let mut texture_descriptor = page.texture_descriptor.clone();
    texture_descriptor.size.width = source.x;
    texture_descriptor.size.height = source.y;
    texture_descriptor.mip_level_count = 1;
    Ok(Image { data: Some(to), texture_descriptor, sampler: page.sampler.clone(), ..default() })
}
