//! The explorer's routes, on a server of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use crate::{BINARY, run};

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
        assert!(url.starts_with("http://127.0.0.1:"));
        Self { child, url }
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
        ("api/probe?game=purses&coins=7", 400, "odd"),
        ("api/probe?game=purses&table=Cargo.toml", 400, "no option"),
        ("api/probe?game=stones&position=%FF", 400, "not a position"),
        ("api/play?game=stones&move=3%2B0%2B0", 400, "two piles"),
        ("api/probe?game=stones&piles=10,20,30", 422, "of memory"),
        ("Cargo.toml", 404, "no such"),
    ] {
        let (found, body) = server.get(route);
        assert!(
            found == status && body["error"].as_str().unwrap().contains(cause),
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

#[test]
fn a_long_solve_shows_progress_and_blocks_nothing() {
    let server = Server::start("");
    let long = format!("{}api/probe?game=stones&piles=12,20,30", server.url);
    std::thread::spawn(move || ureq::get(long).config().proxy(None).build().call().is_ok());
    let done = || server.get("api/progress?game=stones&piles=12,20,30").1["done"].as_f64();
    let began = Instant::now();
    while done().is_none_or(|share| share == 0.0) {
        assert!(began.elapsed() < Duration::from_secs(60), "no progress is shown");
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(server.get("api/probe?game=purses").0, 200);
    assert!(done().unwrap() < 1.0);
}
