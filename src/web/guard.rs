//! Keeps other web sites from using this server. A site could try in two ways: by pointing its own
//! host name at the loopback address (DNS rebinding), or by sending requests from its pages.

use std::net::IpAddr;

use hyper::Uri;
use hyper::http::uri::Authority;

use super::response::Request;

/// Other sites may link to the page, but may not request the routes with this prefix.
pub(super) const API_PREFIX: &str = "/api/";

#[derive(Clone, Copy)]
pub(super) struct Guard {
    on_loopback: bool,
}

impl Guard {
    pub(super) fn new(listening_on: IpAddr) -> Self {
        Self { on_loopback: listening_on.to_canonical().is_loopback() }
    }

    pub(super) fn objection(self, request: &Request) -> Option<&'static str> {
        let header = |name| Some(request.headers().get(name)?.to_str().unwrap_or_default());
        let host = header("host").unwrap_or_default();
        if self.on_loopback && !is_loopback(host) {
            return Some("the Host header is foreign; use localhost or 127.0.0.1");
        }
        // Over plain HTTP to an address other than loopback, a browser sends no Sec-Fetch-Site, so
        // Origin is checked. A request for an image has no Origin either, which leaves Referer.
        let page = header("origin").or(header("referer")).filter(|_| !self.on_loopback);
        let is_foreign = match header("sec-fetch-site") {
            Some("cross-site") => true,
            Some("same-origin") => false,
            _ => page.is_some_and(|page| !is_on(page, host)),
        };
        (is_foreign && request.uri().path().starts_with(API_PREFIX))
            .then_some("other sites may not ask this server")
    }
}

fn is_on(page: &str, host: &str) -> bool {
    let origin = page.splitn(4, '/').take(3).collect::<Vec<_>>().join("/");
    origin.parse::<Uri>().is_ok_and(|origin| {
        origin.scheme().is_some() && origin.authority().is_some_and(|own| own == host)
    })
}

fn is_loopback(host: &str) -> bool {
    !host.contains('@')
        && host.parse::<Authority>().is_ok_and(|authority| {
            let address = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
            authority.host().eq_ignore_ascii_case("localhost")
                || address.is_ok_and(|address| address.is_loopback())
        })
}
