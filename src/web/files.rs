//! The page's files, which are inside the binary.

use super::response::{Response, document};

macro_rules! scripts {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const SCRIPTS: &[(&str, &str)] = scripts![
    "actions.js",
    "address.js",
    "api.js",
    "app.js",
    "boards.js",
    "dom.js",
    "header.js",
    "input.js",
    "judgements.js",
    "kalah.js",
    "lines.js",
    "loading.js",
    "moves.js",
    "plain.js",
    "played.js",
    "purses.js",
    "queue.js",
    "setup.js",
    "state.js",
    "status.js",
    "stones.js",
    "table.js",
    "tray.js",
    "variations.js",
    "words.js"
];

pub(super) fn find(path: &str) -> Option<Response> {
    Some(match path.strip_prefix('/')? {
        "" => document("text/html; charset=utf-8", include_str!("page/index.html")),
        "style.css" => document("text/css; charset=utf-8", include_str!("page/style.css")),
        wanted => {
            let &(_, script) = SCRIPTS.iter().find(|&&(name, _)| name == wanted)?;
            document("text/javascript; charset=utf-8", script)
        }
    })
}
