//! One question to the daemon's `/follow`, with everything that its answer names. All of it blocks.

use std::ops::RangeInclusive;
use std::time::Duration;

use bevy::image::CompressedImageFormats;
use bevy::prelude::*;
use serde::Deserialize;
use ureq::Agent;
use ureq::http::Uri;

use super::update::{Paint, Update};
use crate::manifest::Manifest;
use crate::pixels;

const USUAL_PORTS: RangeInclusive<u16> = 7225..=7232;
const TIME_FOR_A_GUESS: Duration = Duration::from_secs(2);
/// Short, because the daemon counts a question as a game until it ends, even one that a newer has replaced.
const SECONDS_TO_WAIT: &str = "5";
const TIME_FOR_A_REQUEST: Duration = Duration::from_secs(40);
const MAX_BODY: u64 = 1 << 30;

#[derive(Clone, PartialEq)]
pub struct Want {
    pub text: String,
    /// The game no longer holds what the cursor says.
    pub again: bool,
    /// How to read the images of an answer that has no manifest.
    pub premultiplied: bool,
}

pub struct Question {
    pub wants: Vec<Want>,
    pub cursor: String,
    /// Paths by which the daemon knows its own project's game.
    pub places: Vec<String>,
}

pub struct Answer {
    pub from: Daemon,
    pub cursor: String,
    pub updates: Vec<Update>,
    pub problems: Vec<String>,
}

pub enum Failure {
    /// Asking again is all that is needed.
    Passing,
    /// A blob has gone, as one may when saves come fast.
    Lost,
    /// The daemon said what the user must do.
    Refused(String),
    Garbled(String),
}

#[derive(Deserialize)]
struct Reply {
    protocol: Option<u32>,
    cursor: String,
    atlases: Vec<ChangedAtlas>,
    problems: Vec<Problem>,
}

#[derive(Deserialize)]
struct ChangedAtlas {
    want: String,
    manifest: Option<String>,
    #[serde(default)]
    images: Vec<ChangedImage>,
}

#[derive(Deserialize)]
struct ChangedImage {
    page: usize,
    whole: bool,
    #[serde(default)]
    x: u32,
    #[serde(default)]
    y: u32,
    url: String,
}

#[derive(Deserialize)]
struct Problem {
    #[serde(default)]
    file: String,
    line: Option<u32>,
    message: String,
}

impl Problem {
    fn text(self) -> String {
        match (self.file.as_str(), self.line) {
            ("", _) => self.message,
            (file, None) => format!("{file}: {}", self.message),
            (file, Some(line)) => format!("{file}:{line}: {}", self.message),
        }
    }
}

/// An address at which a daemon may be.
#[derive(Clone)]
pub struct Daemon {
    agent: Agent,
    base: String,
    /// Escaped, as it was in the URL.
    token: Option<String>,
    guessed: bool,
}

impl Daemon {
    /// The daemon at a URL, or with none, one at each of the usual ports.
    pub fn candidates(url: Option<&str>) -> Result<Vec<Self>, &'static str> {
        let config = Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let agent = config.build().new_agent();
        let Some(url) = url else {
            let at = |port| Self {
                agent: agent.clone(),
                base: format!("http://127.0.0.1:{port}"),
                token: None,
                guessed: true,
            };
            return Ok(USUAL_PORTS.map(at).collect());
        };
        // The message leaves the URL out, since it may hold a token.
        const MALFORMED: &str = "the daemon's URL must look like http://127.0.0.1:7225, as `packrat status` prints it";
        let uri: Uri = url.trim().parse().map_err(|_| MALFORMED)?;
        let host = uri.authority().filter(|_| uri.scheme_str() == Some("http")).ok_or(MALFORMED)?;
        let token = uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("token="));
        let base = format!("http://{host}{}", uri.path().trim_end_matches('/'));
        Ok(vec![Self { agent, base, token: token.map(String::from), guessed: false }])
    }

    /// Gets an answer at once, from the first of the candidates that gives one.
    pub fn find(candidates: &[Self], question: &Question) -> Result<Answer, Failure> {
        let mut failure = Failure::Passing;
        for daemon in candidates {
            match daemon.ask(question, false) {
                Ok(answer) => return Ok(answer),
                Err(Failure::Passing) => {}
                Err(Failure::Garbled(_)) if daemon.guessed => {} // some other program has the port
                Err(other) => failure = other,
            }
        }
        Err(failure)
    }

    pub fn ask(&self, question: &Question, wait: bool) -> Result<Answer, Failure> {
        let mut query = vec![("since", question.cursor.as_str()), ("wait", if wait { SECONDS_TO_WAIT } else { "0" })];
        for want in &question.wants {
            query.push(("want", &want.text));
            query.extend(want.again.then_some(("again", want.text.as_str())));
        }
        query.extend(question.places.iter().map(|place| ("in", place.as_str())));
        query.extend(self.guessed.then_some(("guessed", "")));
        let time = if self.guessed && !wait { TIME_FOR_A_GUESS } else { TIME_FOR_A_REQUEST };
        let reply: Reply = serde_json::from_slice(&self.get("/follow", query, time)?)
            .map_err(|error| Failure::Garbled(error.to_string()))?;
        if let Some(version) = reply.protocol.filter(|&version| version != 1) {
            return Err(Failure::Refused(format!("the daemon speaks protocol {version}; update bevy_packrat")));
        }

        let mut updates = Vec::new();
        for changed in reply.atlases {
            if let Some(want) = question.wants.iter().find(|want| want.text == changed.want) {
                updates.push(self.fetch(changed, want)?);
            }
        }
        let problems = reply.problems.into_iter().map(Problem::text).collect();
        Ok(Answer { from: self.clone(), cursor: reply.cursor, updates, problems })
    }

    fn fetch(&self, changed: ChangedAtlas, want: &Want) -> Result<Update, Failure> {
        let manifest = match changed.manifest {
            Some(url) => Some(Manifest::parse(&self.blob(&url)?).map_err(Failure::Garbled)?),
            None => None,
        };
        let premultiplied = manifest.as_ref().map_or(want.premultiplied, |manifest| manifest.premultiplied);
        let mut paints = Vec::new();
        for ChangedImage { page, whole, x, y, url } in changed.images {
            let image = pixels::decode(&self.blob(&url)?, "png", CompressedImageFormats::NONE, premultiplied)
                .map_err(Failure::Garbled)?;
            paints.push(Paint { page, corner: (!whole).then_some(UVec2::new(x, y)), image });
        }
        Ok(Update { want: changed.want, manifest, paints })
    }

    fn blob(&self, path: &str) -> Result<Vec<u8>, Failure> {
        // Anything else could name another host, and take the token there.
        if !path.starts_with("/blob/") {
            return Err(Failure::Garbled(format!("{path:?} is not a blob")));
        }
        self.get(path, Vec::new(), TIME_FOR_A_REQUEST)
    }

    fn get(&self, path: &str, query: Vec<(&str, &str)>, time: Duration) -> Result<Vec<u8>, Failure> {
        let request = self.agent.get(format!("{}{path}", self.base)).query_pairs(query);
        let request = request.query_pairs_raw(self.token.as_deref().map(|token| ("token", token)));
        let response = request.config().timeout_global(Some(time)).build().call().map_err(|_| Failure::Passing)?;
        let status = response.status().as_u16();
        let body =
            response.into_body().into_with_config().limit(MAX_BODY).read_to_vec().map_err(|_| Failure::Passing)?;
        match status {
            200 => Ok(body),
            401 | 403 | 421 => {
                Err(Failure::Refused(format!("{}: {}", self.base, String::from_utf8_lossy(&body).trim())))
            }
            300..500 if path == "/follow" => {
                Err(Failure::Garbled(format!("{}/follow gave status {status}", self.base)))
            }
            404 => Err(Failure::Lost),
            _ => Err(Failure::Passing),
        }
    }
}
