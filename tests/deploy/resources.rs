//! Memory, threads, open files and system calls, under the limits that Linux can set.

use std::fs;
use std::process::Command;

use crate::common::{self, ERROR, Uci, data};

/// The engine, started by a shell that has first run `script`.
fn after(script: &str, mut shell: Command) -> Command {
    let script = format!("{script} && exec \"$0\"");
    shell.args(["-c", &script]).arg(common::jadoube().get_program());
    shell
}

fn under(ulimit: &str) -> Uci {
    Uci::spawn(&mut after(&format!("ulimit {ulimit}"), Command::new("sh")))
}

/// A figure from one of the engine's files in `/proc`.
fn figure(engine: &Uci, file: &str, name: &str) -> u64 {
    let text = fs::read_to_string(format!("/proc/{}/{file}", engine.id())).unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

fn resident_mib(engine: &Uci) -> u64 {
    figure(engine, "status", "RssAnon") >> 10
}

fn is_granted(engine: &mut Uci, option: &str, value: impl std::fmt::Display) -> bool {
    let said = engine.sync(&format!("setoption name {option} value {value}"));
    let is_refusal = |line: &String| line.starts_with(ERROR) && line.contains("memory");
    assert!(said.len() <= 1 && said.iter().all(is_refusal), "{said:?}");
    said.is_empty()
}

fn assert_plays(engine: &mut Uci) {
    let reply = engine.search("startpos", "depth 6");
    assert_eq!(reply.errors(), [""; 0]);
    reply.assert_sound(&common::game("startpos", false));
}

#[test]
fn threads_that_fit_are_granted_and_more_leave_the_old_number() {
    let mut engine = under("-v 453000");
    assert!(is_granted(&mut engine, "Threads", 6));
    let threads = figure(&engine, "status", "Threads");
    assert!(!is_granted(&mut engine, "Threads", 16));
    // A thread that has been joined may take a moment more to vanish.
    common::eventually(|| figure(&engine, "status", "Threads") == threads);
    assert_plays(&mut engine);
    is_granted(&mut engine, "Threads", 8);
    assert_plays(&mut engine);
}

#[test]
fn hash_needs_no_room_for_two_tables() {
    let mut engine = under("-v 500000");
    for (hash, held) in [(300, 300), (200, 200), (500, 200), (320, 320), (1, 1)] {
        assert_eq!(is_granted(&mut engine, "Hash", hash), hash == held, "{hash}");
        assert!((held..held + 64).contains(&resident_mib(&engine)), "{hash}");
        assert_plays(&mut engine);
    }
}

#[test]
fn an_engine_that_has_been_given_all_there_is_still_plays() {
    let mut engine = under("-v 300000");
    let threads = (2..).find(|&count| !is_granted(&mut engine, "Threads", count)).unwrap();
    let hash = (17..).find(|&size| !is_granted(&mut engine, "Hash", size)).unwrap();
    assert!(threads > 2 && hash < 100, "{threads} threads, {hash} MiB");
    is_granted(
        &mut engine,
        "EvalFile",
        concat!(env!("CARGO_MANIFEST_DIR"), "/src/eval/default.nnue"),
    );
    assert_plays(&mut engine);
    assert!(is_granted(&mut engine, "Hash", 8));
    assert_plays(&mut engine);
}

#[test]
fn too_little_room_to_start_is_an_error_and_no_abort() {
    let statuses = (60..240).step_by(12).map(|mebibytes| {
        let mut command = after(&format!("ulimit -v {}", mebibytes << 10), Command::new("sh"));
        let ran = common::run_command(&mut command, "go depth 2\n");
        let plays = ran.stdout.contains("bestmove");
        assert!(if plays { ran.status == 0 } else { ran.stderr.starts_with("error: ") }, "{ran:?}");
        ran.status
    });
    let statuses: Vec<_> = statuses.collect();
    assert_eq!((statuses[0], statuses[statuses.len() - 1]), (1, 0));
}

/// The groups are plain files, mounted where the engine alone sees them.
#[test]
#[ignore = "needs `unshare` and user namespaces"]
fn the_limit_of_a_nested_control_group_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    for (group, limit) in [("", "max"), ("job", "268435456"), ("job/step", "max")] {
        let group = folder.path().join(group);
        fs::create_dir_all(&group).unwrap();
        fs::write(group.join("memory.max"), limit).unwrap();
        // Nearly all of it is in use, but as file cache.
        fs::write(group.join("memory.current"), "260000000").unwrap();
        fs::write(group.join("memory.stat"), "anon 30000000\nfile 230000000\n").unwrap();
    }
    fs::write(folder.path().join("ours"), "0::/job/step\n").unwrap();
    let mut shell = Command::new("unshare");
    shell.args(["--map-root-user", "--mount", "sh"]).current_dir(&folder);
    let mounts = "mount --bind . /sys/fs/cgroup && mount --bind ours /proc/$$/cgroup";
    let mut engine = Uci::spawn(&mut after(mounts, shell));
    assert!(!is_granted(&mut engine, "Hash", 256));
    assert!(!is_granted(&mut engine, "Threads", 64));
    assert!(is_granted(&mut engine, "Hash", 128));
    assert_plays(&mut engine);
}

#[test]
fn each_thread_has_touched_its_memory_before_readyok() {
    let mut engine = Uci::start();
    engine.set("Threads", 2);
    let before = resident_mib(&engine);
    engine.set("Threads", 18);
    assert!(resident_mib(&engine) >= before + 16);
}

#[test]
fn the_first_search_after_readyok_needs_no_new_memory() {
    for (option, value) in [("Ponder", "true"), ("UCI_LimitStrength", "true")] {
        let mut engine = Uci::start();
        engine.set(option, value);
        let before = figure(&engine, "status", "RssAnon");
        engine.search("startpos", "depth 9");
        let grown_kib = figure(&engine, "status", "RssAnon") - before;
        assert!(before > 16 << 10 && grown_kib < 1000, "{option}: {before} and {grown_kib} KiB");
    }
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn neither_opening_nor_probing_a_table_reads_a_file() {
    let mut engine = Uci::start();
    engine.set("SyzygyPath", data("syzygy").display());
    let before = figure(&engine, "io", "syscr");
    for (fen, limits, hits) in [
        ("8/1P3k2/8/8/8/5K2/2p5/8 w - - 0 1", "depth 12", 10),
        ("8/5k2/3p4/8/8/2P2K2/1P6/8 w - - 0 1", "nodes 300000", 1000),
    ] {
        let reply = engine.search(&format!("fen {fen}"), limits);
        assert!(reply.number("tbhits") > Some(hits), "{reply:?}");
    }
    // Our own commands are read too.
    assert!(figure(&engine, "io", "syscr") - before < 10);
}

#[test]
#[ignore = "needs the tables in JADOUBE_TEST_DATA"]
fn every_table_works_with_room_for_eight_open_files() {
    let mut engine = under("-n 8");
    engine.set("SyzygyPath", data("syzygy").display());
    let names = fs::read_dir(data("syzygy")).unwrap().map(|file| file.unwrap().file_name());
    let names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    let endings: Vec<_> = names.iter().filter_map(|name| name.strip_suffix(".rtbw")).collect();
    for (white, black) in endings.iter().map(|ending| ending.split_once('v').unwrap()) {
        let rank = |army: &str| format!("{army}{}", 8 - army.len());
        let black: String = rank(black).to_lowercase().chars().rev().collect();
        let reply = engine.search(&format!("fen 8/8/{black}/8/8/8/{}/8 w", rank(white)), "depth 1");
        assert!(reply.errors().is_empty() && reply.number("tbhits") > Some(0), "{reply:?}");
    }
    let maps = fs::read_to_string(format!("/proc/{}/maps", engine.id())).unwrap();
    // A drawn position needs no DTZ table, and the prober knows KBvK and KNvK by itself.
    assert_eq!(endings.len(), 35);
    assert!(maps.matches(".rtbw").count() >= 33 && maps.matches(".rtbz").count() > 15, "{maps}");
}
