//! The explorer's routes, on a server of the test's own.

#[cfg(target_os = "linux")]
mod memory;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value as Json;

use crate::{BINARY, run, wait_until};

struct Server {
    child: Child,
    url: String,
}

impl Server {
    fn start(arguments: &str) -> Self {
        let mut command = Command::new(BINARY);
        let mut child = command
            .args(["serve", "--port", "0", "--json"])
            .args(arguments.split_whitespace())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Json>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        assert!(arguments.contains("--host") || url.starts_with("http://127.0.0.1:"));
        Self { child, url: url.replace("0.0.0.0", "127.0.0.1") }
    }

    /// A connection with these bytes sent. Dropping it is a client that leaves.
    fn send(&self, bytes: &str) -> TcpStream {
        let address = self.url.trim_start_matches("http://").trim_end_matches('/');
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(bytes.as_bytes()).unwrap();
        stream
    }

    fn ask(&self, route: &str) -> TcpStream {
        self.send(&format!("GET /{route} HTTP/1.1\r\nhost: localhost\r\n\r\n"))
    }

    fn progress(&self, variant: &str) -> Json {
        self.get(&format!("api/progress?{variant}")).1
    }

    fn get_with(&self, route: &str, (header, text): (&str, &str)) -> (u16, Json) {
        let request = ureq::get(format!("{}{route}", self.url))
            .config()
            .http_status_as_error(false)
            .proxy(None)
            .build();
        let mut response = request.header(header, text).call().unwrap();
        (response.status().as_u16(), response.body_mut().read_json().unwrap())
    }

    fn get(&self, route: &str) -> (u16, Json) {
        self.get_with(route, ("accept", "*/*"))
    }

    /// How many of the server's threads run at a lower priority.
    #[cfg(target_os = "linux")]
    fn in_background(&self) -> usize {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        let stats = threads
            .filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("stat")).ok());
        let own = std::fs::read_to_string("/proc/self/stat").unwrap();
        let nice =
            |stat: &str| stat.rsplit(") ").next().unwrap().split(' ').nth(16).map(String::from);
        stats.filter(|stat| nice(stat) != nice(&own)).count()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn the_record_is_the_command_lines() {
    let server = Server::start("--table tests/data/purses-v1.spt");
    for (query, arguments) in [
        (
            "stones&piles=3,4&short-hand=spread&position=1:1,0:2/4:3/g",
            "stones --piles 3,4 --short-hand spread 1:1,0:2/4:3/g",
        ),
        (
            "stones&piles=20,30,40,50&position=1:1,0:2,0:0,0:0/2:1/g",
            "stones --piles 20,30,40,50 1:1,0:2,0:0,0:0/2:1/g",
        ),
        (
            "purses&purses=4&coins=8&position=0/2,2,1,3/0/-",
            "purses --purses 4 --coins 8 0/2,2,1,3/0/-",
        ),
        ("purses", "purses"),
    ] {
        assert_eq!(
            server.get(&format!("api/probe?game={query}")),
            (200, run(&format!("probe --json {arguments}")).record())
        );
    }
}

#[test]
fn wrong_requests_get_the_cause() {
    let server = Server::start("--memory 64M");
    for (route, status, cause) in [
        ("api/probe", 400, "not a game"),
        ("api/probe?game=purses&coins=7", 400, "“coins” is 7, which is odd"),
        ("api/play?game=stones&piles=2,9&move=3%2B0&position=1:0,0:0/9:9/r", 400, "room for 1"),
        ("api/play?game=stones&piles=2,9&move=2%2B0&position=1:0,0:0/9:9/r", 400, "room for 1"),
        ("api/reply?game=purses&level=god", 400, "easy"),
        ("api/reply?game=purses&moves=p1,p9", 400, "numbered"),
        (
            "api/probe?game=stones&piles=100,100,100,100,100",
            422,
            "large: its positions would take more memory than any machine has;",
        ),
        ("api/probe?game=purses&table=Cargo.toml", 400, "no option"),
        ("api/probe?game=stones&position=%FF", 400, "not a position"),
        ("api/play?game=stones&move=3%2B0%2B0", 400, "two piles"),
        ("api/probe?game=stones&piles=10,20,30", 422, "of memory"),
        ("Cargo.toml", 404, "no such"),
    ] {
        let (found, body) = server.get(route);
        let error = body["error"].as_str().unwrap();
        assert!(
            found == status && error.contains(cause) && !error.contains("--"),
            "{route}: {found} {body}"
        );
    }
    for header in [
        ("host", "example.org"),
        ("host", "localhost.example.org:80"),
        ("sec-fetch-site", "cross-site"),
    ] {
        assert_eq!(server.get_with("api/games", header).0, 403);
    }
    assert_eq!(server.get_with("api/probe?game=purses", ("host", "localhost:1")).0, 200);
}

#[test]
fn a_match_that_is_too_large_to_solve_is_searched_and_a_bound_is_no_value() {
    let server = Server::start("--memory 64M");
    let view = |more: &str| server.get(&format!("api/match?game=kalah&seeds=6{more}")).1;
    assert!(view("")["searched"] == true && view("").get("value").is_none());
    let hurried = view("&time=0.05");
    for worth in hurried["moves"].as_array().unwrap().iter().chain([&hurried]) {
        assert!(worth["value"].is_null() && worth["lower"].as_f64() < worth["upper"].as_f64());
        assert!(worth["is_best"] != true && worth["prospect"].is_null());
    }
    assert_eq!(server.get("api/reply?game=kalah&seeds=6&time=0.05").1["side"], "red");
    assert_eq!(server.get("api/match?game=kalah&seeds=6&time=-1").0, 400);

    let searched = server.get("api/match?game=kalah&pits=4&seeds=4&moves=1,2,3&time=60").1;
    let probed =
        run(&format!("probe kalah --pits 4 --json {}", searched["position"].as_str().unwrap()));
    let values = |record: &Json| {
        let moves = record["moves"].as_array().unwrap().iter();
        moves.map(|own| (own["move"].to_string(), own["value"].clone())).collect::<BTreeMap<_, _>>()
    };
    assert_eq!(values(&searched), values(&probed.record()));
}

#[test]
fn many_variants_share_a_small_memory() {
    let server = &Server::start("--memory 2M --threads 1");
    std::thread::scope(|scope| {
        for client in 0..24 {
            scope.spawn(move || {
                assert_eq!(
                    server
                        .get(&format!(
                            "api/probe?game=purses&purses=5&coins={}",
                            16 + client % 6 * 2
                        ))
                        .0,
                    200
                )
            });
        }
    });
}

/// It takes minutes.
const LONG: &str = "game=stones&piles=30,40&stones=700";

#[test]
fn a_long_solve_blocks_nothing_outlasts_a_reload_and_ends_when_nobody_waits() {
    let server = Server::start("");
    let done = || server.progress(LONG)["done"].as_f64();
    let client = server.ask(&format!("api/probe?{LONG}"));
    wait_until(|| server.progress(LONG)["seconds_left"].is_number());
    assert_eq!(server.get("api/probe?game=purses").0, 200);

    // Reports come a tenth of a second apart or more, and so does the server's look for abandoned solves.
    let goes_on = || {
        for _ in 0..4 {
            let before = done().unwrap();
            wait_until(|| done().expect("the solve has not ended") > before);
        }
    };
    drop(client);
    goes_on();
    let client = server.ask(&format!("api/probe?{LONG}"));
    // Another client's Cancel does not end it.
    server.get(&format!("api/cancel?{LONG}"));
    goes_on();

    drop(server.ask(&format!("api/probe?{LONG}")));
    drop(client);
    wait_until(|| done().is_none());
}

#[cfg(target_os = "linux")]
#[test]
fn heavy_questions_hold_no_light_one_up_and_end_with_their_clients() {
    const HEAVY: &str = "game=purses&purses=12&coins=12&passing=never";
    let server = Server::start("");
    assert_eq!(server.get(&format!("api/match?{HEAVY}")).0, 200);
    let clients: Vec<_> = (0..12)
        .map(|_| server.ask(&format!("api/line?{HEAVY}&position=0/0,0,0,0,6,0,0,6,0,0,0,0/0/r")))
        .collect();
    wait_until(|| server.in_background() > 0);
    assert_eq!(server.get(&format!("api/match?{HEAVY}&moves=p1")).0, 200);
    assert!(
        clients
            .iter()
            .any(|client| client.set_nonblocking(true).is_ok() && client.peek(&mut [0]).is_err())
    );
    drop(clients);
    wait_until(|| server.in_background() == 0);
}

#[test]
fn a_request_that_cannot_be_read_gets_a_status_and_stops_nothing() {
    let server = Server::start("");
    let whole = "GET /api/games HTTP/1.1\r\nhost: localhost\r\n\r\n";
    let clients = [
        ("\x16\x03\x01 nonsense\r\n\r\n".into(), 400),
        (format!("{whole}nonsense\r\n\r\n"), 400),
        ("POST /api/games HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n".into(), 405),
    ]
    .map(|(request, status)| (server.send(&request), status));
    for (mut client, status) in clients {
        let mut text = String::new();
        client.read_to_string(&mut text).unwrap();
        let last_response = text.rsplit("HTTP/1.1 ").next().unwrap();
        assert!(last_response.starts_with(&status.to_string()), "{text}");
    }
    assert_eq!(server.get("api/games").0, 200);
}

#[test]
fn beyond_loopback_only_the_servers_own_page_may_ask() {
    let server = Server::start("--host 0.0.0.0");
    let own = server.url.trim_end_matches('/');
    for (header, status) in [
        (("accept", "*/*"), 200),
        (("origin", own), 200),
        (("referer", &format!("{own}/?game=stones")), 200),
        (("origin", "http://example.org"), 403),
        (("origin", "null"), 403),
        (("referer", "http://example.org/page"), 403),
    ] {
        assert_eq!(server.get_with("api/games", header).0, status, "{header:?}");
    }
}

#[test]
fn several_tables_are_answered_without_a_solve() {
    let server = Server::start(
        "--memory 4K --table tests/data/purses-v1.spt --table tests/data/stones-v1.spt",
    );
    let tables = server.get("api/games").1["tables"].as_array().unwrap().clone();
    assert_eq!(tables.len(), 2);
    for table in tables {
        let rules = table["rules"].as_object().unwrap().iter();
        let rules: String =
            rules.map(|(name, text)| format!("&{name}={}", text.as_str().unwrap())).collect();
        assert_eq!(
            server.get(&format!("api/match?game={}{rules}", table["game"].as_str().unwrap())).0,
            200
        );
    }
    assert_eq!(server.get("api/probe?game=stones&piles=3,4,6").0, 422);
}
