//! `--key` and `--keys`.

use handoff_check::lab::File;

use crate::TestDirectory;

#[test]
fn key_file_pins_its_keys_and_lists_them() {
    let directory = TestDirectory::new();
    let [sender, receiver] = directory.agents.each_ref().map(|agent| agent.public_key().to_string());
    directory.add_files(&[File::new("keys.csv", format!("Name;Key\nSender;{sender}\n")), File::new("empty.txt", "")]);

    let output = directory.check_packs(&["--keys", "keys.csv", "--key", &format!("0x{receiver}")]);
    assert_eq!((output.exit_code, output.stderr), (0, format!("Keys read from keys.csv:\n  {sender}  Sender\n")));
    assert_eq!(directory.check_packs(&["--keys", "keys.csv"]).exit_code, 1);
    for (file_name, expected_code) in [("empty.txt", "invalid_key"), ("absent.txt", "read_failed")] {
        let output = directory.check_packs(&["--json", "--keys", file_name]);
        assert_eq!((output.exit_code, output.parse_json()["error"]["code"].as_str()), (2, Some(expected_code)));
    }
}

#[test]
fn private_key_in_any_argument_is_never_printed() {
    const SECRET: &str = "MC4CAQAwBQYDK2VwBCIEIJ1hsZ3v/VpguoRK9JLsLMREScVpezJpGXA7rAMcrn9g";
    let pem = format!("-----BEGIN PRIVATE KEY-----\n{SECRET}\n-----END PRIVATE KEY-----");
    let unquoted_pem: Vec<_> = ["--key"].into_iter().chain(pem.split_whitespace()).collect();
    let directory = TestDirectory::new();
    for arguments in
        [&["--key", &pem][..], &["--keys", &pem], &["--keys", SECRET], &[&pem], &["--require", SECRET], &unquoted_pem]
    {
        for format_arguments in [&[][..], &["--json"]] {
            let output = directory.check_packs(&[format_arguments, arguments].concat());
            let text = output.stdout + &output.stderr;
            assert_eq!(output.exit_code, 2);
            assert!(text.contains("private key") && !text.contains("VpguoRK9"), "{arguments:?}: {text}");
        }
    }
}
