"""Lock the current process in: Landlock decides which files it may touch, and seccomp which system calls it may
make."""

import errno
import os
import site
import sys
import sysconfig
from pathlib import Path

from ..course import PACKAGE

MEMORY = 2**30  # beyond what Python and the libraries have taken
FILE_SIZE = 2**25
NOBODY = 65534
SYSTEM = "/lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache /dev/urandom"
# Enough to compute, and to use the files that Landlock allows. Absent on purpose: sockets, new processes, signals
# to others, and changes to a file's owner, mode or times, which Landlock does not govern.
CALLS = """read readv pread64 write writev pwrite64 open openat close close_range lseek dup dup2 dup3 pipe pipe2
stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fchdir
mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync umask mmap munmap mremap mprotect
madvise brk futex rseq set_robust_list rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
setitimer getitimer alarm pause nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
getrusage poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait getrandom getpid getppid gettid
getuid geteuid getgid getegid uname sysinfo sched_getaffinity sched_yield exit exit_group"""
CLONE_THREAD = 0x10000
F_SETFL, F_DUPFD_CLOEXEC = 4, 1030


def obstacle() -> str:
    """Why this system cannot confine a process, or "" if it can."""
    if sys.platform != "linux":
        return "it is not Linux"
    try:
        import py_landlock
        import pyseccomp  # noqa: F401 (loads libseccomp, or raises)

        return "" if py_landlock.get_abi_version() >= 3 else "its kernel is older than Linux 6.2"
    except Exception as error:  # each library has its own kinds
        return f"Landlock or libseccomp is not available: {error}"


def _installation() -> list[Path]:
    """Python, its packages and `helpers`, but not the checkout around `helpers`."""
    own = [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", site.getusersitepackages(), str(PACKAGE)]
    return [Path(path).resolve() for path in [*own, *site.getsitepackages()] if os.path.exists(path)]


def give_up_root(scratch: Path) -> None:
    """Become the user `nobody`, unless Python is installed where only root can read it."""
    if sys.platform != "linux" or os.geteuid() != 0:
        return
    folders = {folder for path in [*_installation(), scratch.parent] for folder in (path, *path.parents)}
    if all(folder.stat().st_mode & 0o001 for folder in folders):
        try:
            os.chown(scratch, NOBODY, NOBODY)
        except OSError:  # a container that has no other user
            return
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)


def confine(scratch: Path, seconds: int) -> None:
    """There is no way back. Call it while the process has one thread."""
    _limit_resources(seconds)
    _restrict_files(scratch)
    _restrict_calls()


def _limit_resources(seconds: int) -> None:
    import resource

    import psutil

    for kind, limit in [
        (resource.RLIMIT_AS, psutil.Process().memory_info().vms + MEMORY),
        (resource.RLIMIT_FSIZE, FILE_SIZE),
        (resource.RLIMIT_CPU, seconds),  # in case the grader dies before it can end this process
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.setrlimit(kind, (limit, limit))


def _restrict_calls() -> None:
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EACCES))
    for name in CALLS.split():
        calls.add_rule(seccomp.ALLOW, name)
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # makes libc use clone, whose flags a filter can read
    calls.add_rule(seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    calls.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.LE, F_SETFL))
    calls.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, F_DUPFD_CLOEXEC))
    calls.load()


def _restrict_files(scratch: Path) -> None:
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False)  # rights that an older kernel lacks are covered by the seccomp filter
    for path in [*_installation(), *filter(Path.exists, map(Path, SYSTEM.split()))]:
        rules.add_path_rule(path, access=AccessFs.READ_FILE | (AccessFs.READ_DIR if path.is_dir() else AccessFs(0)))
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    rules.allow_read_write(scratch).apply()
