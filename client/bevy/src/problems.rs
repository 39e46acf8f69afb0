//! Logs each problem once, when it appears.

use std::collections::BTreeSet;

use bevy::prelude::*;

#[derive(Default)]
pub struct Problems(pub BTreeSet<String>);

impl Problems {
    pub fn replace(&mut self, current: BTreeSet<String>) {
        for problem in current.difference(&self.0) {
            warn!("{problem}");
        }
        self.0 = current;
    }
}
