//! Follows the daemon: ask on a thread, apply between two frames, and ask again.

mod daemon;
mod update;
mod wants;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;
use std::{env, thread};

use bevy::asset::io::file::FileAssetReader;
use bevy::image::ImageSamplerDescriptor;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;

use crate::problems::Problems;
use crate::{Atlas, PackratSystems, loader};
use daemon::{Answer, Daemon, Failure, Question, Want};
use wants::Wants;

const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(500);

/// Keeps every [`Atlas`] as `packrat serve` has it. Add it after [`PackratPlugin`](crate::PackratPlugin).
#[derive(Default)]
pub struct FollowPlugin {
    url: Option<String>,
    names: HashMap<PathBuf, String>,
}

impl FollowPlugin {
    /// Uses this daemon, and not the one in `$PACKRAT_URL` or on the usual ports.
    pub fn at(mut self, url: impl Into<String>) -> Self {
        self.url = Some(url.into());
        self
    }

    /// Says which atlas of `packrat.toml` an asset is. Only one that the game loads from a copy needs this.
    pub fn name(mut self, asset_path: impl Into<PathBuf>, atlas: impl Into<String>) -> Self {
        self.names.insert(asset_path.into(), atlas.into());
        self
    }
}

impl Plugin for FollowPlugin {
    fn build(&self, app: &mut App) {
        let mut following = Following::default();
        let url = self.url.clone().or_else(|| env::var("PACKRAT_URL").ok()).filter(|url| !url.is_empty());
        match Daemon::candidates(url.as_deref()) {
            Ok(candidates) => following.candidates = candidates,
            Err(problem) => {
                following.problems.replace([problem.into()].into());
                app.insert_resource(following);
                return;
            }
        }
        following.sampler = loader::default_sampler(app);
        let assets = app.get_added_plugins::<AssetPlugin>();
        let root = FileAssetReader::get_base_path().join(assets.first().map_or("assets", |assets| &assets.file_path));
        let root = std::path::absolute(&root).unwrap_or(root);
        // As late as can be, so that what arrives during `Update` is drawn in the same frame.
        let systems = (wants::track, follow).chain().before(PackratSystems);
        app.insert_resource(following)
            .insert_resource(Wants::new(root, self.names.clone()))
            .add_systems(PostUpdate, systems);
    }
}

/// The state of hot reload, for a game that wants to show it.
#[derive(Resource, Default)]
pub struct Following {
    candidates: Vec<Daemon>,
    sampler: ImageSamplerDescriptor,
    /// The one that gave the last answer, unless something has failed since.
    daemon: Option<Daemon>,
    /// Of the last answer that was applied.
    cursor: String,
    asking: Option<Asking>,
    problems: Problems,
}

/// A question that a thread is asking. Once this is dropped, its answer goes nowhere.
struct Asking {
    wants: Vec<Want>,
    outcome: SyncCell<Receiver<Result<Answer, Failure>>>,
}

impl Following {
    /// Whether a daemon is answering.
    pub fn connected(&self) -> bool {
        self.daemon.is_some()
    }

    /// The project's build errors, and whatever keeps an atlas from reloading. Each is also logged when it appears.
    pub fn problems(&self) -> impl ExactSizeIterator<Item = &str> {
        self.problems.0.iter().map(String::as_str)
    }

    fn ask(&mut self, wants: &Wants, pause: Duration) {
        let question = Question { wants: wants.list(), cursor: self.cursor.clone(), places: wants.places() };
        let (daemon, candidates) = (self.daemon.clone(), self.candidates.clone());
        let (sender, receiver) = mpsc::channel();
        self.asking = Some(Asking { wants: question.wants.clone(), outcome: SyncCell::new(receiver) });
        // Bevy's own pools would lose a thread to the wait. Nothing joins this one, so it never delays an exit.
        thread::spawn(move || {
            thread::sleep(pause);
            let _ = sender.send(match daemon {
                Some(daemon) => daemon.ask(&question, true),
                None => Daemon::find(&candidates, &question),
            });
        });
    }

    fn apply(
        &mut self,
        answer: Answer,
        wants: &mut Wants,
        atlases: &mut Assets<Atlas>,
        images: &mut Assets<Image>,
    ) -> Result<(), Failure> {
        let mut checked = HashMap::new();
        for update in answer.updates {
            let ids: Vec<_> = wants.atlases(&update.want).collect();
            for (mut update, id) in std::iter::repeat_n(update, ids.len()).zip(ids) {
                let manifest = update.check(atlases.get(id), images).map_err(Failure::Garbled)?;
                checked.insert(id, (update, manifest));
            }
        }
        for (id, (update, manifest)) in checked {
            let atlas = update.apply(manifest, atlases.get(id), images, &self.sampler);
            // This fails only if the game has just let go of the atlas.
            let _ = atlases.insert(id, atlas);
        }
        wants.answered(atlases);
        self.cursor = answer.cursor;
        self.daemon = Some(answer.from);
        self.problems.replace(answer.problems.into_iter().collect());
        Ok(())
    }

    fn fail(&mut self, failure: Failure) {
        let problem = match failure {
            // These count only if they happen twice running.
            Failure::Passing | Failure::Lost if self.daemon.take().is_some() => return,
            Failure::Lost => Some("a file that the daemon's answer names cannot be fetched".into()),
            Failure::Passing => None,
            Failure::Refused(text) => Some(text),
            Failure::Garbled(why) => Some(format!("the daemon's answer cannot be used: {why}")),
        };
        self.daemon = None;
        self.problems.replace(problem.into_iter().collect());
    }
}

fn follow(
    mut following: ResMut<Following>,
    mut wants: ResMut<Wants>,
    mut atlases: ResMut<Assets<Atlas>>,
    mut images: ResMut<Assets<Image>>,
) {
    let list = wants.list();
    if list.is_empty() {
        // A question with no `want` would ask for everything.
        following.asking = None;
        following.fail(Failure::Passing);
        return;
    }
    let Some(asking) = following.asking.as_mut().filter(|asking| asking.wants == list) else {
        return following.ask(&wants, Duration::ZERO);
    };
    let outcome = match asking.outcome.get().try_recv() {
        Ok(outcome) => outcome,
        Err(TryRecvError::Empty) => return,
        Err(TryRecvError::Disconnected) => Err(Failure::Passing),
    };
    match outcome.and_then(|answer| following.apply(answer, &mut wants, &mut atlases, &mut images)) {
        Ok(()) => following.ask(&wants, Duration::ZERO),
        Err(failure) => {
            if let Failure::Garbled(_) = failure {
                wants.start_over();
            }
            following.fail(failure);
            following.ask(&wants, PAUSE_AFTER_FAILURE);
        }
    }
}
