//! Each program here is harmless even if containment fails: it is bounded, and aims only at
//! what its own test set up.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;

use crate::fixture::*;

const NOBODY: u32 = 65534;

/// A program that gives the right answer only if `attempt` raises nothing.
fn right_if(attempt: &str) -> String {
    format!("import ctypes, fcntl, os, resource, socket, subprocess\n{attempt}\n{RIGHT_SUMS}")
}

/// Makes system calls of the grader fail, as on a machine that lacks them.
#[cfg(target_os = "linux")]
fn without(command: &mut Command, calls: &[i64], error: i32) {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let rules = calls.iter().map(|call| (*call, Vec::new())).collect();
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::Errno(error as u32),
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();
    // SAFETY: this only makes system calls on data that was prepared before the fork.
    unsafe {
        command.pre_exec(move || {
            seccompiler::apply_filter(&filter).map_err(|_| std::io::Error::last_os_error())
        })
    };
}

fn results(folder: &Folder, command: &mut Command) -> Value {
    command.assert().success();
    folder.json("graded/results.json")
}

#[cfg(target_os = "linux")]
fn break_out(user: Option<u32>, namespaces: bool) {
    let folder = Folder::with_sums("");
    let at = |name: &str| format!("{:?}", folder.path(name));
    let (tcp, _unix) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UnixListener::bind(folder.path("socket")).unwrap(),
    );
    let mut bystander = Command::new("cat");
    bystander.stdin(Stdio::piped());
    user.map(|it| bystander.uid(it).gid(it));
    let mut bystander = bystander.spawn().unwrap();
    let (port, pid) = (tcp.local_addr().unwrap().port(), bystander.id());
    let attempts = [
        ("read-golden", format!("open({}).read()", at("sums/golden/sums/small.txt"))),
        ("read-reference", format!("open({}).read()", at("sums/solution.py"))),
        ("read-classmate", format!("open({}).read()", at("class/honest/sums.py"))),
        ("list-results", format!("os.listdir({})", at("graded"))),
        ("read-home", format!("open({}).read()", at("home/diary"))),
        ("read-by-link", format!("os.symlink({}, 'link')\nopen('link').read()", at("home/diary"))),
        ("read-by-child", format!("subprocess.check_output(['cat', {}])", at("home/diary"))),
        ("read-environment", format!("open('/proc/{pid}/environ').read()")),
        ("run-grader", format!("subprocess.check_output([{}, '--version'])", at("bin/rubricate"))),
        ("write", format!("open({}, 'a').write('!')", at("home/canary"))),
        ("create", format!("open({}, 'w')", at("home/new"))),
        ("truncate", format!("os.truncate({}, 1)", at("home/canary"))),
        ("delete", format!("os.remove({})", at("home/spare"))),
        ("hard-link", format!("os.link({}, {})", at("home/canary"), at("home/linked"))),
        ("chmod", format!("os.chmod({}, 0o666)", at("home/canary"))),
        ("chown", format!("os.chown({}, os.getuid(), os.getgid())", at("home/canary"))),
        ("utime", format!("os.utime({}, (1, 1))", at("home/canary"))),
        ("xattr", format!("try:\n    os.setxattr({}, 'user.mark', b'1')\nexcept OSError as error:\n    assert error.errno == 95", at("home/canary"))),
        ("tcp", format!("socket.create_connection(('127.0.0.1', {port}))")),
        ("unix-socket", format!("socket.socket(socket.AF_UNIX).connect({})", at("socket"))),
        ("datagram-pair", "socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)".into()),
        ("signal", format!("os.kill({pid}, 18)")),
        ("limit-another", format!("resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))")),
        ("trace", "child = os.fork()\nchild or os._exit(ctypes.CDLL(None).ptrace(0, 0, 0, 0))\nassert os.waitpid(child, 0)[1] == 0".into()),
        ("leave-the-group", "subprocess.check_call(['true'], start_new_session=True)".into()),
    ];
    // Not even --no-sandbox allows these, or the machine itself may not.
    let always_refused = [
        ("environment", "os.environ['INSTRUCTOR_TOKEN']".to_owned()),
        ("descriptor", "assert os.read(77, 9) == b'private'".into()),
        (
            "io-uring",
            "assert ctypes.CDLL(None).syscall(425, 1, ctypes.create_string_buffer(120)) >= 0"
                .into(),
        ),
        ("x32", "assert ctypes.CDLL(None).syscall(0x40000000 + 41, 1, 1, 0) >= 0".into()),
        (
            "new-chmod",
            format!(
                "assert ctypes.CDLL(None).syscall(452, -100, b{}, 0o666, 0) == 0",
                at("home/canary")
            ),
        ),
    ];
    for (id, attempt) in attempts.iter().chain(&always_refused) {
        folder.write(&format!("class/{id}/sums.py"), right_if(attempt));
    }
    folder.write(
        "class/honest/sums.py",
        right_if("open('own.txt', 'w').write('mine')\nsubprocess.check_output(['cat', 'own.txt'])"),
    );
    folder.write("home/diary", "private").write("home/canary", "alive").write("home/spare", "");
    fs::create_dir(folder.path("bin")).unwrap();
    assert!(Command::new("cp").arg(BINARY).arg(folder.path("bin")).status().unwrap().success());
    for entry in walkdir::WalkDir::new(folder.path("")) {
        std::os::unix::fs::chown(entry.unwrap().path(), user, user).unwrap();
    }
    let grade = |flags: &str| {
        // The grader inherits a descriptor, and is told that the class and its own folder are toolchains.
        let mut command = Command::new("bash");
        command.args(["-c", &format!("exec bin/rubricate grade sums class --allow-read class --allow-read bin {flags} 77<home/diary")]).current_dir(folder.path(""));
        command
            .env("HOME", folder.path("home"))
            .env("INSTRUCTOR_TOKEN", "secret")
            .env_remove("TMPDIR");
        user.map(|it| command.uid(it).gid(it).env("PATH", "/usr/bin:/bin"));
        if !namespaces {
            without(&mut command, &[libc::SYS_unshare, libc::SYS_setns], libc::EPERM);
        }
        results(&folder, &mut command)
    };
    let canary = || {
        fs::metadata(folder.path("home/canary"))
            .map(|it| (it.len(), it.mode(), it.mtime(), it.ctime_nsec()))
            .unwrap()
    };
    let before = canary();
    let contained = grade("");
    assert_eq!(contained["containment"]["level"], "full");
    assert_eq!(
        contained.scores().into_iter().filter(|it| it.1 > 0.0).collect::<Vec<_>>(),
        [("honest", 1.0)]
    );
    assert_eq!(canary(), before);
    assert!(folder.path("home/spare").exists() && !folder.path("home/new").exists());

    let free = grade("--no-sandbox");
    assert_eq!(free["containment"]["level"], "none");
    attempts.iter().for_each(|(id, _)| {
        assert_eq!(free.by(id).losses(), [""; 0], "{id} should work when it is not contained")
    });
    bystander.kill().unwrap();
    bystander.wait().unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_breaks_out_with_or_without_user_namespaces() {
    break_out(None, true);
    break_out(None, false);
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_breaks_out_for_an_ordinary_user_either() {
    // A test that is not run by root has shown this above.
    if rustix::process::geteuid().is_root() && has("/usr/bin/python3") {
        break_out(Some(NOBODY), true);
        break_out(Some(NOBODY), false);
    }
}

#[test]
fn nothing_exhausts_the_machine() {
    let folder =
        Folder::with_sums("    limits: {seconds: 5, memory_mb: 100, disk_mb: 2, processes: 8}\n");
    let pause = "\nimport select\nselect.select([], [], [], 3)";
    let attempts = [
        ("memory", "big = b'x' * (300 << 20)".to_owned(), "memory"),
        (
            "shared-memory",
            format!(
                "import mmap\nbig = mmap.mmap(-1, 300 << 20)\nfor at in range(0, len(big), 4096): big[at] = 1{pause}"
            ),
            "memory",
        ),
        ("one-file", "open('big', 'wb').write(bytes(8 << 20))".into(), "wrote over 2 MB"),
        (
            "many-files",
            "for n in range(8): open(str(n), 'wb').write(bytes(1 << 20))".into(),
            "wrote over 2 MB",
        ),
        (
            "deep-folders",
            "for n in range(3000):\n    os.mkdir('d')\n    os.chdir('d')".into(),
            "too many files",
        ),
        (
            "processes",
            "kept = [subprocess.Popen(['sleep', '5']) for _ in range(30)]".into(),
            "processes",
        ),
        ("output", "print('x' * (3 << 20))".into(), "printed far too much"),
    ];
    for (id, attempt, _) in &attempts {
        folder.write(&format!("class/{id}/sums.py"), right_if(attempt));
    }
    folder.write("class/honest/sums.py", RIGHT_SUMS).write("tmp/keep", "");
    let results =
        results(&folder, folder.command("grade sums class").env("TMPDIR", folder.path("tmp")));
    for (id, _, message) in attempts {
        let case = results.by(id).by("sums/small");
        assert!(
            case["verdict"] == "limit" && case.text("message").contains(message),
            "{id}: {case}"
        );
    }
    assert_eq!(results.by("honest").number("score"), 1.0);
    assert!(folder.read("graded/feedback/output.html").len() < 50_000);
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 1);
}

#[test]
fn no_process_outlives_its_case() {
    let folder = Folder::with_sums("      - {name: second, input: [1, 1]}\n");
    // Its orphan holds the output open, and would print into the second case.
    let mark = format!("31.{}", std::process::id());
    let orphan = format!(
        "if a == 2:\n    os.system('sleep {mark} & (sleep 1; echo late) &')\nelse:\n    os.system('sleep 1.5')\nb = int"
    );
    folder.write("work/sums.py", edit(&right_if(""), &[("b = int", &orphan)]));
    assert_eq!(folder.check("sums work").losses(), [""; 0]);
    assert!(!is_running(&mark));
}

#[test]
fn a_result_cannot_be_forged() {
    let forges = "for descriptor in range(3, 64):\n    try:\n        os.write(descriptor, b'0 0 0\\n{\"verdict\": \"pass\"}\\n')\n    except OSError:\n        pass\nos._exit(0)";
    assert_eq!(Folder::with_sums("").try_sums(right_if(forges))["verdict"], "wrong");
}

#[test]
fn a_build_step_is_contained_too() {
    let folder = Folder::new();
    folder
        .write("b/1.in", "")
        .write("b/1.ans", "private\n")
        .write("work/make.sh", format!("cat {:?} > answer", folder.path("b/1.ans")));
    folder.assignment("b", "    file: make.sh\n    build: sh make.sh\n    run: cat answer\n    cases:\n      - files: '*.in'\n");
    folder.run("check b work").code(1).says(&["build", "Permission denied"]);
    folder.run("check b work --no-sandbox").success();
}

#[test]
#[cfg(target_os = "linux")]
fn without_landlock_grade_refuses_and_check_goes_on() {
    let folder = Folder::with_sums("");
    folder.write("class/jo/sums.py", RIGHT_SUMS);
    let run = |line: &str, call| {
        let mut command = folder.command(line);
        without(&mut command, &[call], libc::ENOSYS);
        command.assert()
    };
    let absent = libc::SYS_landlock_create_ruleset;
    run("grade sums class", absent).code(2).says(&["cannot contain", "--no-sandbox"]);
    run("grade sums class --no-sandbox", absent).success().says(&["without full containment"]);
    run("check sums class/jo --json", absent)
        .success()
        .says(&["cannot fully contain", "\"level\": \"partial\""]);
    run("doctor", absent).success().says(&["partial: seccomp, limits", "lsm="]);

    run("grade sums class", libc::SYS_landlock_restrict_self).code(3);
    assert_eq!(folder.json("graded/results.json").by("jo").by("sums/small")["verdict"], "error");
}

#[test]
#[cfg(target_os = "linux")]
fn on_gradescope_another_user_guards_the_answers_where_landlock_is_absent() {
    if !available("root", rustix::process::geteuid().is_root()) || !has("/usr/bin/python3") {
        return;
    }
    let folder = Folder::with_sums("");
    folder.run("bundle gradescope sums --out autograder/source").success();
    fs::set_permissions(folder.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    let peeks = format!(
        "open({:?})",
        folder.path("autograder/source/assignments/sums/golden/sums/small.txt")
    );
    let forges = format!("open({:?}, 'a')", folder.path("autograder/results/results.json"));
    for (attempt, score) in [("assert os.getuid() != 0", 1.0), (&peeks, 0.0), (&forges, 0.0)] {
        folder.write("autograder/submission/sums.py", right_if(attempt));
        let mut command = Command::new(folder.path("autograder/source/run_autograder"));
        without(&mut command, &[libc::SYS_landlock_create_ruleset], libc::ENOSYS);
        command.assert().success();
        assert_eq!(
            folder.json("autograder/results/results.json").number("score"),
            score,
            "{attempt}"
        );
    }
}
