//! Reads an atlas from the game's assets.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats, ImageLoader, ImageSamplerDescriptor};
use bevy::prelude::*;
use std::path::Path;

use crate::manifest::{Manifest, Page};
use crate::{Atlas, pixels};

/// Of a list of encodings, the first of these that works is loaded. The list's fallback comes last.
const ENCODINGS: [&str; 7] = ["astc", "bc7", "webp-lossy", "png8", "webp", "jpeg", "png"];

/// It claims no extension, so other loaders keep `.json`. Bevy finds it by the type of the handle.
#[derive(TypePath)]
pub struct AtlasLoader {
    formats: CompressedImageFormats,
    sampler: ImageSamplerDescriptor,
}

pub fn default_sampler(app: &App) -> ImageSamplerDescriptor {
    let plugins = app.get_added_plugins::<ImagePlugin>();
    plugins.first().map_or_else(ImageSamplerDescriptor::linear, |plugin| plugin.default_sampler.clone())
}

impl AtlasLoader {
    pub fn new(app: &App) -> Self {
        let support = app.world().get_resource::<CompressedImageFormatSupport>();
        Self {
            formats: support.map_or(CompressedImageFormats::NONE, |support| support.0),
            sampler: default_sampler(app),
        }
    }

    async fn read_page(
        &self,
        manifest: &Manifest,
        number: usize,
        context: &mut LoadContext<'_>,
    ) -> Result<Image, String> {
        let page = &manifest.pages[number];
        let mut failures = Vec::new();
        for file in files(page) {
            match self.read_file(manifest, number, file, context).await {
                Ok(image) => return Ok(image),
                Err(why) => failures.push(format!("{file}: {why}")),
            }
        }
        Err(failures.join(". "))
    }

    async fn read_file(
        &self,
        manifest: &Manifest,
        number: usize,
        file: &str,
        context: &mut LoadContext<'_>,
    ) -> Result<Image, String> {
        let extension = file.rsplit('.').next().unwrap_or_default();
        if extension == "ktx" {
            return Err(r#"Bevy does not read KTX 1; set `container = "ktx2"`"#.into());
        }
        if !ImageLoader::SUPPORTED_FILE_EXTENSIONS.contains(&extension) {
            let feature = if extension == "jpg" { "jpeg" } else { extension };
            return Err(format!("turn on Bevy's `{feature}` feature, or change `image`"));
        }
        // As text, a name with `#` would be taken for a label.
        let path = context.path().resolve_embed(&AssetPath::from_path(Path::new(file)));
        let bytes = context.read_asset_bytes(path).await.map_err(|error| error.to_string())?;
        let mut image = pixels::decode(&bytes, extension, self.formats, manifest.premultiplied)?;
        let size = manifest.pages[number].size();
        if image.size() != size {
            return Err(format!("its size is {}, and the manifest says {size}", image.size()));
        }
        if image.is_compressed() {
            for frame in manifest.frames.iter().filter(|frame| frame.page == number) {
                if frame.rotated {
                    return Err("Bevy cannot turn the frames of a compressed page; set `rotate = false`".into());
                }
                if frame.nine_slice.is_some() && frame.is_trimmed() {
                    return Err(
                        "Bevy cannot stretch the trimmed frames of a compressed page; set `trim = false`".into()
                    );
                }
            }
        }
        image.sampler = manifest.sampler(&self.sampler);
        Ok(image)
    }
}

fn files(page: &Page) -> Vec<&String> {
    let preferred = ENCODINGS.iter().filter_map(|&encoding| page.images.get(encoding));
    preferred.filter(|&file| *file != page.image).chain([&page.image]).collect()
}

impl AssetLoader for AtlasLoader {
    type Asset = Atlas;
    type Settings = ();
    type Error = String;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Atlas, String> {
        let mut json = Vec::new();
        reader.read_to_end(&mut json).await.map_err(|error| error.to_string())?;
        let manifest = Manifest::parse(&json)?;
        let mut pages = Vec::new();
        for number in 0..manifest.pages.len() {
            let image = self.read_page(&manifest, number, context).await?;
            if number == 0 && manifest.mipmaps && !image.is_compressed() {
                warn!("{}: Bevy makes no mip levels, so `mipmaps` works only with KTX 2 pages", context.path());
            }
            pages.push(context.add_labeled_asset(format!("page{number}"), image));
        }
        Ok(Atlas::new(manifest, pages))
    }
}
