//! The server's answers, as HTTP.

use hyper::StatusCode;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use serde::Serialize;

use crate::analysis::record::json_line;

pub(super) type Response = hyper::Response<String>;

pub(super) fn document(kind: &'static str, contents: impl Into<String>) -> Response {
    let mut response = Response::new(contents.into());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}

pub(super) fn success(record: impl Serialize) -> Response {
    document("application/json", json_line(&record))
}

pub(super) fn refusal(status: StatusCode, why: impl ToString) -> Response {
    let mut response = success(serde_json::json!({ "error": why.to_string() }));
    *response.status_mut() = status;
    response
}
