//! What an answer changes in one atlas. It is checked first, so that it applies wholly or not at all.

use bevy::image::ImageSamplerDescriptor;
use bevy::prelude::*;

use crate::manifest::{Manifest, fits};
use crate::{Atlas, pixels};

#[derive(Clone)]
pub struct Update {
    pub want: String,
    pub manifest: Option<Manifest>,
    pub paints: Vec<Paint>,
}

#[derive(Clone)]
pub struct Paint {
    pub page: usize,
    /// Where a patch goes. With none, the image is the whole page.
    pub corner: Option<UVec2>,
    pub image: Image,
}

impl Update {
    /// Gives the manifest that the atlas will have, if the images leave each page at the size that it says.
    pub fn check(&mut self, old: Option<&Atlas>, images: &Assets<Image>) -> Result<Manifest, String> {
        let manifest = self.manifest.take().or_else(|| Some(old?.manifest.clone())).ok_or("it has no manifest")?;
        let held = |page: usize| {
            let image = images.get(old?.pages.get(page)?)?;
            pixels::bytes(image).map(|_| image.size())
        };
        let mut sizes: Vec<_> = (0..manifest.pages.len()).map(held).collect();
        for Paint { page, corner, image } in &self.paints {
            match (sizes.get_mut(*page), corner) {
                (Some(size), None) => *size = Some(image.size()),
                (Some(Some(size)), Some(corner)) if fits(*corner, image.size(), *size) => {}
                _ => return Err(format!("an image lies outside page {page}")),
            }
        }
        if !manifest.pages.iter().map(|page| Some(page.size())).eq(sizes) {
            return Err("its pages do not match its manifest".into());
        }
        Ok(manifest)
    }

    pub fn apply(
        self,
        manifest: Manifest,
        old: Option<&Atlas>,
        images: &mut Assets<Image>,
        default_sampler: &ImageSamplerDescriptor,
    ) -> Atlas {
        let mut pages = old.map(|atlas| atlas.pages.clone()).unwrap_or_default();
        pages.resize_with(manifest.pages.len(), || images.add(Image::default()));
        let sampler = manifest.sampler(default_sampler);
        // What the game set on a page lasts until the config changes the sampling.
        let resampled = old.is_none_or(|atlas| atlas.manifest.sampler(default_sampler) != sampler);
        let known_pages = old.filter(|_| !resampled).map_or(0, |atlas| atlas.pages.len());
        for handle in pages.iter().skip(known_pages) {
            if let Some(mut page) = images.get_mut(handle) {
                page.sampler = sampler.clone();
            }
        }
        for Paint { page, corner, image } in self.paints {
            match (images.get_mut(&pages[page]), corner) {
                (Some(mut page), Some(corner)) => pixels::paste(&mut page, corner, &image),
                (Some(mut page), None) => *page = Image { sampler: page.sampler.clone(), ..image },
                (None, _) => {}
            }
        }
        let mut atlas = Atlas::new(manifest, pages);
        atlas.noticed = true;
        atlas
    }
}
