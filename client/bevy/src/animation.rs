//! Which frame shows when.

use std::time::Duration;

use serde::Deserialize;

const DEFAULT_FPS: f64 = 12.0;

/// A run of at least one frame.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Written")]
#[non_exhaustive]
pub struct Animation {
    pub name: String,
    /// Keys, in the order they play.
    pub frames: Vec<String>,
    /// The time at which each frame ends, whether the art gave `fps` or `durations`.
    pub ends: Vec<Duration>,
    pub looping: bool,
    /// What plays after a run that does not loop.
    pub next: Option<String>,
}

#[derive(Deserialize)]
struct Written {
    name: String,
    frames: Vec<String>,
    fps: Option<f64>,
    durations: Option<Vec<f64>>,
    r#loop: Option<bool>,
    next: Option<String>,
}

impl TryFrom<Written> for Animation {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let count = written.frames.len();
        let each = 1000.0 / written.fps.unwrap_or(DEFAULT_FPS);
        let mut ends = Vec::with_capacity(count);
        let mut end = 0.0;
        for milliseconds in written.durations.unwrap_or_else(|| vec![each; count]) {
            end += milliseconds;
            ends.push(Duration::try_from_secs_f64(end / 1000.0));
        }
        match ends.into_iter().collect::<Result<Vec<_>, _>>() {
            Ok(ends) if count > 0 && ends.len() == count && ends.is_sorted() => Ok(Self {
                name: written.name,
                frames: written.frames,
                ends,
                looping: written.r#loop.unwrap_or(true),
                next: written.next,
            }),
            _ => Err(format!("the animation {:?} needs frames, and a duration for each", written.name)),
        }
    }
}

/// A point in an animation.
pub(crate) struct Moment<'a> {
    pub key: &'a str,
    /// Nothing follows this frame.
    pub finished: bool,
}

impl Animation {
    /// Follows `loop` and `next`. Whole laps of a ring of `next`s are skipped, so a long time costs no more.
    pub(crate) fn at<'a>(&'a self, elapsed: Duration, find: impl Fn(&str) -> Option<&'a Self>) -> Moment<'a> {
        let mut playing = self;
        let mut left = elapsed.as_nanos();
        let mut passed: Vec<(&str, u128)> = Vec::new();
        loop {
            let last = playing.frames.len() - 1;
            let length = playing.ends[last].as_nanos();
            let ended = Moment { key: &playing.frames[last], finished: true };
            if let Some(&(_, before)) = passed.iter().find(|(name, _)| *name == playing.name) {
                if before == left {
                    return ended;
                }
                left %= before - left;
                passed.clear();
            }
            if playing.looping && length > 0 {
                left %= length;
            }
            if left < length {
                let index = playing.ends.partition_point(|end| end.as_nanos() <= left);
                return Moment { key: &playing.frames[index], finished: false };
            }
            let Some(next) = playing.next.as_deref().and_then(&find) else {
                return ended;
            };
            passed.push((&playing.name, left));
            left -= length;
            playing = next;
        }
    }
}
