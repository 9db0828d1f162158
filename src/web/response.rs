//! The server's answers, as HTTP.

use hyper::StatusCode;
use hyper::header::{self, HeaderValue};
use serde::Serialize;
use stonepurse_engine::analysis::record::json_line;
use stonepurse_engine::error::{Cure, Error, Wording};
use stonepurse_engine::text::{amount, bytes};

pub(super) type Request = hyper::Request<hyper::body::Incoming>;
pub(super) type Response = hyper::Response<String>;

const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'";

pub(super) fn document(kind: &'static str, contents: impl Into<String>) -> Response {
    let mut response = Response::new(contents.into());
    for (name, text) in [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(text));
    }
    response
}

pub(super) fn success(record: &impl Serialize) -> Response {
    document("application/json", json_line(record))
}

#[derive(Serialize)]
struct Failure<'a> {
    error: &'a str,
    /// The part of the request that the user should change: `rules` or `position`.
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<&'a str>,
    /// The rule option at fault, if the error is about a single option.
    #[serde(skip_serializing_if = "Option::is_none")]
    option: Option<&'a str>,
}

impl Failure<'_> {
    fn with_status(&self, status: StatusCode) -> Response {
        let mut response = success(self);
        *response.status_mut() = status;
        response
    }
}

pub(super) fn refusal(status: StatusCode, why: &str) -> Response {
    Failure { error: why, fault: None, option: None }.with_status(status)
}

/// Words errors for the page. A rule option is named by its label in the form, and the only cure
/// offered is a smaller variant, since the page can change no other setting.
pub(super) struct Form;

impl Wording for Form {
    fn setting(&self, name: &str, value: Option<&str>) -> String {
        value.map_or_else(|| format!("“{name}”"), |value| format!("“{name}” {value}"))
    }

    fn offers(&self, cure: Cure) -> bool {
        cure == Cure::SmallerVariant
    }
}

/// From here on a figure would be written with a power of ten, and tell a player nothing.
const UNREADABLE: f64 = 1e15;

/// An error in the words of the page.
pub(super) fn failure(error: &Error) -> Response {
    if let &Error::TooLarge { positions, needed, allowed, .. } = error {
        let work = match positions {
            ..=1.0 => "the answer".into(),
            ..UNREADABLE => format!("{} positions", amount(positions)),
            _ => "its positions".into(),
        };
        let memory = match allowed {
            Some(_) if needed < UNREADABLE => {
                format!("{} of memory, which is more than this server can give", bytes(needed))
            }
            _ => "more memory than any machine has".into(),
        };
        let error = &format!("too large: {work} would take {memory}; choose a smaller variant");
        return Failure { error, fault: Some("rules"), option: None }
            .with_status(StatusCode::UNPROCESSABLE_ENTITY);
    }
    let fault = match error {
        Error::Rules(_) | Error::RuleOption(_) => Some("rules"),
        Error::Notation(_) | Error::ImpossiblePosition(_) => Some("position"),
        _ => None,
    };
    let status = if error.is_wrong_request() {
        StatusCode::BAD_REQUEST
    } else {
        StatusCode::INTERNAL_SERVER_ERROR
    };
    let option = if let Error::RuleOption(flaw) = error { Some(&*flaw.option) } else { None };
    Failure { error: &error.worded(&Form), fault, option }.with_status(status)
}
