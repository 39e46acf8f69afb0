//! Which atlases the game holds, and what the daemon is to call them.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::path::PathBuf;

use bevy::asset::io::AssetSourceId;
use bevy::asset::{AssetLoadFailedEvent, AssetPath};
use bevy::prelude::*;

use super::daemon::Want;
use crate::Atlas;

#[derive(Resource)]
pub struct Wants {
    /// The folder of the default asset source.
    root: PathBuf,
    names: HashMap<PathBuf, String>,
    held: BTreeMap<AssetId<Atlas>, Held>,
}

struct Held {
    want: Want,
    file: Option<PathBuf>,
}

impl Wants {
    pub fn new(root: PathBuf, names: HashMap<PathBuf, String>) -> Self {
        Self { root, names, held: default() }
    }

    fn add(&mut self, id: AssetId<Atlas>, path: &AssetPath, atlas: Option<&Atlas>) {
        let file = (*path.source() == AssetSourceId::Default).then(|| self.root.join(path.path()));
        let text = match (self.names.get(path.path()), atlas, &file) {
            (Some(name), Some(atlas), _) => format!("{name}@{}", atlas.scale()),
            (Some(name), None, _) => name.clone(),
            (None, _, Some(file)) => file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
            (None, _, None) => format!("./{}", path.path().display()),
        };
        self.held.insert(id, Held { want: Want { text, again: true, premultiplied: false }, file });
    }

    pub fn list(&self) -> Vec<Want> {
        self.held.values().map(|held| held.want.clone()).collect()
    }

    pub fn atlases<'a>(&'a self, want: &'a str) -> impl Iterator<Item = AssetId<Atlas>> + 'a {
        self.held.iter().filter(move |(_, held)| held.want.text == want).map(|(&id, _)| id)
    }

    /// The most telling come first.
    pub fn places(&self) -> Vec<String> {
        let manifest = self.held.values().find_map(|held| held.file.clone());
        let places = [manifest, env::current_dir().ok(), env::current_exe().ok()];
        places.into_iter().flatten().map(|path| path.to_string_lossy().into()).collect()
    }

    /// Has the next answer bring everything, for when patches no longer fit what the game holds.
    pub fn start_over(&mut self) {
        for held in self.held.values_mut() {
            held.want.again = true;
        }
    }

    /// Notes that the atlases are as the newest cursor says.
    pub fn answered(&mut self, atlases: &Assets<Atlas>) {
        for (&id, held) in &mut self.held {
            held.want.again = false;
            held.want.premultiplied = atlases.get(id).is_some_and(|atlas| atlas.manifest.premultiplied);
        }
    }
}

/// An atlas that failed to load is wanted too, so that one which has never built appears when it does.
pub fn track(
    mut wants: ResMut<Wants>,
    mut atlases: ResMut<Assets<Atlas>>,
    mut failures: MessageReader<AssetLoadFailedEvent<Atlas>>,
    server: Res<AssetServer>,
) {
    for failure in failures.read() {
        if !wants.held.contains_key(&failure.id) {
            wants.add(failure.id, &failure.path, None);
        }
    }
    let loaded: Vec<_> = atlases.iter().filter(|(_, atlas)| !atlas.noticed).map(|(id, _)| id).collect();
    for id in loaded {
        if let (Some(atlas), Some(path)) = (atlases.get_mut_untracked(id), server.get_path(id)) {
            atlas.noticed = true;
            wants.add(id, &path, Some(atlas));
        }
    }
    wants.held.retain(|&id, _| server.get_path(id).is_some());
}
