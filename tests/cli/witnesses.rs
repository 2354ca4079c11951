//! `--gateways`, against a loopback server, and `--witness`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use handoff_check::MAX_WITNESS_SIZE;
use handoff_check::lab::File;
use serde_json::{Value, json};

use crate::{CommandOutput, PACKS, TestDirectory};

/// A witness id, and the bytes of its stamp.
type Stamp = (String, Vec<u8>);

/// Writes the two packs again, with Arweave witnesses.
fn write_witnessed_packs(directory: &TestDirectory) -> [Stamp; 2] {
    [0, 1].map(|index| {
        let (mut pack, id) = (directory.agents[index].pack(), index.to_string().repeat(43));
        pack.set("/body/stamps/0/anchor_ref", json!({ "kind": "arweave", "id": id })).reseal();
        std::fs::write(directory.resolve_path(PACKS[index]), pack.file().bytes).unwrap();
        (id, const_hex::decode(pack.bundle["body"]["stamps"][0]["stamp_bytes"].as_str().unwrap()).unwrap())
    })
}

/// The first segment of a request's path selects the behaviour of the gateway.
fn build_response(path: &str, stamps: &[Stamp]) -> Vec<u8> {
    let (behaviour, id) = path[1..].split_once('/').unwrap();
    let stamp = stamps.iter().find(|(stamp_id, _)| stamp_id == id).unwrap().1.clone();
    let (status_and_headers, body) = match behaviour {
        "honest" | "truncated" => ("200 OK".to_owned(), stamp),
        "reformatted" => {
            ("200 OK".to_owned(), serde_json::to_vec_pretty(&serde_json::from_slice::<Value>(&stamp).unwrap()).unwrap())
        }
        "redirect" => (format!("302 Found\r\nLocation: /honest/{id}"), Vec::new()),
        "loop" => (format!("302 Found\r\nLocation: {path}"), Vec::new()),
        "different" => ("200 OK".to_owned(), b"other bytes".to_vec()),
        "pending" => ("202 Accepted".to_owned(), b"Pending".to_vec()),
        "portal" => ("200 OK".to_owned(), b"<!doctype html><p>Log in".to_vec()),
        "oversized" => ("200 OK".to_owned(), vec![b'x'; MAX_WITNESS_SIZE + 1]),
        _ => ("404 Not Found".to_owned(), b"Not Found".to_vec()),
    };
    let content_length = body.len() + usize::from(behaviour == "truncated");
    let head =
        format!("HTTP/1.1 {status_and_headers}\r\nContent-Length: {content_length}\r\nConnection: close\r\n\r\n");
    [head.into_bytes(), body].concat()
}

struct LoopbackGateway {
    directory: TestDirectory,
    origin: String,
    request_paths: Arc<Mutex<Vec<String>>>,
}

impl LoopbackGateway {
    fn start_server() -> Self {
        let directory = TestDirectory::new();
        let stamps = write_witnessed_packs(&directory);
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let gateway = Self { directory, origin, request_paths: Arc::default() };
        let request_paths = Arc::clone(&gateway.request_paths);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap();
                request_paths.lock().unwrap().push(path.to_owned());
                // The client closes the connection early after an oversized body.
                let _ = stream.write_all(&build_response(path, &stamps));
            }
        });
        gateway
    }

    fn check_packs(&self, behaviours: &[&str]) -> CommandOutput {
        let urls: Vec<_> = behaviours.iter().map(|behaviour| format!("{}/{behaviour}/", self.origin)).collect();
        let mut command = self.directory.build_command(&["--json", "--gateways", &urls.join(","), PACKS[0], PACKS[1]]);
        // Without the environment, no proxy variable can send a request elsewhere.
        CommandOutput::from_command(command.env_clear())
    }
}

#[test]
fn gateway_responses_determine_status_and_exit_code() {
    let gateway = LoopbackGateway::start_server();
    for (behaviours, expected_status, expected_exit_code, expected_detail) in [
        (&["honest"][..], "confirmed", 0, "holds the stamp"),
        (&["reformatted"], "confirmed", 0, "holds the stamp"),
        (&["redirect"], "confirmed", 0, "holds the stamp"),
        (&["absent", "honest"], "confirmed", 0, "404"),
        (&["different"], "differs", 1, "other bytes"),
        (&["honest", "different"], "differs", 1, "holds the stamp"),
        (&["absent"], "not_checked", 3, "not found"),
        (&["pending"], "not_checked", 3, "pending"),
        (&["portal"], "not_checked", 3, "web page"),
        (&["oversized"], "not_checked", 3, "larger than 8 MiB"),
        (&["truncated"], "not_checked", 3, "request failed"),
        (&["loop"], "not_checked", 3, "redirects"),
    ] {
        let output = gateway.check_packs(behaviours);
        let report = output.parse_json();
        assert_eq!(
            (output.exit_code, report["verdict"].as_str()),
            (expected_exit_code, Some("verified")),
            "{behaviours:?}"
        );
        for witness in [&report["witnesses"][0], &report["witnesses"][1]] {
            assert_eq!(witness["status"], expected_status, "{behaviours:?}");
            assert!(witness["answers"][0]["detail"].as_str().unwrap().contains(expected_detail), "{witness}");
        }
    }
}

#[test]
fn each_id_is_requested_once_per_gateway() {
    let gateway = LoopbackGateway::start_server();
    gateway.check_packs(&["honest", "honest"]);
    let mut request_paths = gateway.request_paths.lock().unwrap().clone();
    request_paths.sort();
    assert_eq!(request_paths, ["0", "1"].map(|digit| format!("/honest/{}", digit.repeat(43))));
}

#[test]
fn invalid_gateway_url_is_refused_before_any_request() {
    let gateway = LoopbackGateway::start_server();
    let origin = &gateway.origin;
    let url_with_password = origin.replace("//", "//user:hunter2@");
    for url in [
        "",
        ",",
        &origin.replace("http://", ""),
        &origin.replace("http", "ftp"),
        &format!("{origin}/?a"),
        &url_with_password,
    ] {
        let output = gateway.directory.check_packs(&["--gateways", url]);
        assert_eq!(output.exit_code, 2, "{url}");
        assert!(output.stderr.contains("--gateways") && !output.stderr.contains("hunter2"), "{}", output.stderr);
    }
    assert!(gateway.request_paths.lock().unwrap().is_empty());
}

#[test]
fn witness_file_counts_only_through_its_option() {
    let directory = TestDirectory::new();
    let [(id, stamp), _] = write_witnessed_packs(&directory);
    directory.add_files(&[File::new(&id, stamp)]);
    let count_confirmed = |arguments: &[&str]| {
        let report = directory.check_packs(arguments).parse_json();
        report["witnesses"].as_array().unwrap().iter().filter(|witness| witness["status"] == "confirmed").count()
    };
    assert_eq!(count_confirmed(&["--json", "--witness", &id]), 1);
    assert_eq!(count_confirmed(&["--json", &id]), 0);
}
