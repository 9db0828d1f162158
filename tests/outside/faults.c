// Takes the place of calls in the C library, as a file system with the faults that $FAULTS names.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((typeof(&name))dlsym(RTLD_NEXT, #name))

static const char *fault(const char *name) {
    const char *faults = getenv("FAULTS");
    return faults ? strstr(faults, name) : NULL;
}

static int fail(int number) {
    errno = number;
    return -1;
}

static int path_has(int file, const char *part) {
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, part);
}

// Whether this call on a checkpoint is the Nth, for a fault that is written "name=N".
static int is_due(const char *name, int file, int *calls) {
    const char *found = fault(name);
    return found && (path_has(file, ".partial") || path_has(file, ".proofs"))
        && __atomic_add_fetch(calls, 1, __ATOMIC_RELAXED) == atoi(found + strlen(name) + 1);
}

static int reads, writes;

ssize_t read(int file, void *bytes, size_t len) {
    return is_due("failed-read", file, &reads) ? fail(EIO) : REAL(read)(file, bytes, len);
}

ssize_t pread64(int file, void *bytes, size_t len, off64_t at) {
    return is_due("failed-read", file, &reads) ? fail(EIO) : REAL(pread64)(file, bytes, len, at);
}

ssize_t pwrite64(int file, const void *bytes, size_t len, off64_t at) {
    if (is_due("killed-in-write", file, &writes)) {
        REAL(pwrite64)(file, bytes, len / 2, at);
        raise(SIGKILL);
    }
    return REAL(pwrite64)(file, bytes, len, at);
}

int flock(int file, int kind) {
    if (fault("no-locks")) return fail(ENOSYS);
    return fault("local-locks") ? 0 : REAL(flock)(file, kind);
}

int fchmod(int file, mode_t mode) {
    return fault("no-permissions") ? fail(EPERM) : REAL(fchmod)(file, mode);
}

// NFS remembers that a name was missing.
int statx(int folder, const char *path, int flags, unsigned mask, struct statx *found) {
    if (fault("stale-names") && path && strstr(path, ".partial")) return fail(ENOENT);
    return REAL(statx)(folder, path, flags, mask, found);
}

int fsync(int file) {
    struct stat found;
    fstat(file, &found);
    if (fault("log")) fprintf(stderr, "[sync %s]", S_ISDIR(found.st_mode) ? "folder" : "file");
    return fault("no-sync") ? fail(ENOTTY) : REAL(fsync)(file);
}

int unlink(const char *path) {
    if (fault("log") && strstr(path, ".partial")) fprintf(stderr, "[remove checkpoint]");
    return REAL(unlink)(path);
}
