//! The memory limit of this process's control group, as Slurm, systemd and containers set it.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::field;

/// What differs between the two versions of the interface.
struct Version {
    file_system: &'static str,
    /// The name of the memory hierarchy in `/proc/self/cgroup` and among the options of its mount.
    /// It is empty in version 2, which has only one hierarchy.
    controller: &'static str,
    /// The files that hold limits, of which the lowest applies. `memory.high` counts as a limit,
    /// since a process that passes it is slowed to a crawl.
    limits: &'static [&'static str],
    usage: &'static str,
    /// The fields of `memory.stat` that count cached files. The kernel reclaims such memory on
    /// demand, so it counts as free.
    cache: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        cache: ["total_active_file", "total_inactive_file"],
    },
    Version {
        file_system: "cgroup2",
        controller: "",
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        cache: ["active_file", "inactive_file"],
    },
];

/// The fewest bytes that this process's group, or any group above it, has left under its limit.
/// `root` is `/`, except in tests.
pub(super) fn remainder(root: &Path) -> Option<u64> {
    let groups = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let mounts = fs::read_to_string(root.join("proc/self/mountinfo")).ok()?;
    let of_version = |version: &Version| {
        let (mount, group) = version.folder(&groups, &mounts)?;
        let mount = root.join(mount.strip_prefix("/").ok()?);
        group.ancestors().filter_map(|group| version.remainder(&mount.join(group))).min()
    };
    VERSIONS.iter().filter_map(of_version).min()
}

impl Version {
    /// Where the hierarchy is mounted, and the group's path from there.
    fn folder(&self, groups: &str, mounts: &str) -> Option<(PathBuf, PathBuf)> {
        let has_controller = |list: &str| list.split(',').contains(&self.controller);
        let own = groups.lines().find_map(|line| {
            let (_, controllers, path) = line.splitn(3, ':').collect_tuple()?;
            has_controller(controllers).then_some(Path::new(path))
        })?;
        mounts.lines().find_map(|line| {
            let (place, kind) = line.split_once(" - ")?;
            let (top, mount) = place.split(' ').skip(3).next_tuple()?;
            let (file_system, _, options) = kind.split(' ').next_tuple()?;
            let is_ours = file_system == self.file_system
                && (self.controller.is_empty() || has_controller(options));
            // A container sees only its own part of the hierarchy.
            is_ours.then(|| (mount.into(), own.strip_prefix(top).unwrap_or("".as_ref()).into()))
        })
    }

    /// The bytes that one group has left under its limit, or `None` if the group has no limit.
    fn remainder(&self, group: &Path) -> Option<u64> {
        let read = |file| fs::read_to_string(group.join(file)).unwrap_or_default();
        let number = |file| read(file).trim().parse::<u64>().ok();
        let limit = self.limits.iter().copied().filter_map(number).min()?;
        let statistics = read("memory.stat");
        let cache = self.cache.iter().filter_map(|name| field(&statistics, name)).sum();
        Some(limit.saturating_sub(number(self.usage).unwrap_or(0).saturating_sub(cache)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const V1: &str = "36 27 0:32 / /cg/cpu rw - cgroup cgroup rw,cpu\n\
                      40 36 0:36 / /cg/memory rw shared:9 - cgroup cgroup rw,memory\n\
                      46 36 0:42 / /cg/unified rw - cgroup2 cgroup2 rw";
    const V2: &str =
        "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 22 0:26 / /cg rw - cgroup2 cgroup2 rw";

    fn with_files(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in
            [("proc/self/cgroup", groups), ("proc/self/mountinfo", mounts)].iter().chain(files)
        {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        remainder(root.path())
    }

    #[test]
    fn a_job_limits_the_steps_below_it_and_cached_files_give_way() {
        let files = [
            ("cg/job/step/memory.max", "max"),
            ("cg/job/memory.max", "1000"),
            ("cg/job/memory.current", "700"),
            ("cg/job/memory.stat", "anon 300\nfile 400\ninactive_file 250\nactive_file 100"),
            ("cg/other/memory.max", "5"),
        ];
        assert_eq!(with_files("0::/job/step", V2, &files), Some(650));
        assert_eq!(with_files("0::/", V2, &files), None);
    }

    #[test]
    fn the_lower_of_max_and_high_holds() {
        for (max, high, left) in [("max", "800", 800), ("900", "800", 800), ("700", "max", 700)] {
            let files = [("cg/job/memory.max", max), ("cg/job/memory.high", high)];
            assert_eq!(with_files("0::/job", V2, &files), Some(left));
        }
    }

    #[test]
    fn version_one_is_found_among_other_controllers() {
        let files = [
            ("cg/memory/memory.limit_in_bytes", "9223372036854771712"),
            ("cg/memory/slurm/job/memory.limit_in_bytes", "1000"),
            ("cg/memory/slurm/job/memory.usage_in_bytes", "700"),
            ("cg/memory/slurm/job/memory.stat", "inactive_file 1\ntotal_inactive_file 200"),
        ];
        assert_eq!(with_files("1:cpu:/\n4:memory:/slurm/job\n0::/", V1, &files), Some(500));
    }

    #[test]
    fn a_container_has_its_own_group_at_the_mount() {
        let mounts = "40 36 0:36 /docker/1f /cg rw - cgroup cgroup rw,memory";
        let files = [("cg/memory.limit_in_bytes", "1000")];
        assert_eq!(with_files("4:memory:/docker/1f", mounts, &files), Some(1000));
    }

    #[test]
    fn a_full_group_has_nothing_left() {
        let files = [("cg/job/memory.max", "1000"), ("cg/job/memory.current", "1200")];
        assert_eq!(with_files("0::/job", V2, &files), Some(0));
    }
}
