//! Windows divides a large machine into groups of up to 64 processors, and before Windows 11 keeps
//! a process inside one of them. Other systems place threads well by themselves.

/// Moves the calling thread, the `number`th of its engine, to the processor group that is its due.
pub fn join_group(number: usize) {
    #[cfg(windows)]
    if let Some((sizes, home)) = windows::groups() {
        let group = group_of(number, &sizes, home);
        if group != home {
            windows::move_to(group, sizes[group]);
        }
    }
    let _ = number;
}

/// Fills `home`, the group that Windows or the user chose, before any other. An affinity for one
/// whole group cannot be told from none, so only threads that would not fit may leave.
#[cfg(any(windows, test))]
fn group_of(number: usize, sizes: &[usize], home: usize) -> usize {
    let groups = (home..sizes.len()).chain(0..home);
    let places = groups.flat_map(|group| std::iter::repeat_n(group, sizes[group]));
    places.cycle().nth(number).unwrap_or(home)
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod windows {
    use windows_sys::Win32::System::SystemInformation::GROUP_AFFINITY;
    use windows_sys::Win32::System::Threading::{
        GetActiveProcessorCount, GetActiveProcessorGroupCount, GetCurrentProcess, GetCurrentThread,
        GetProcessAffinityMask, GetThreadGroupAffinity, SetThreadGroupAffinity,
    };

    /// The size of each group, and this thread's. `None` if the user has chosen our processors.
    pub fn groups() -> Option<(Vec<usize>, usize)> {
        let (mut ours, mut all, mut home) = (0, 0, GROUP_AFFINITY::default());
        // SAFETY: the handles of the current process and thread are always valid, and each call
        // writes only to the variables that it is given.
        unsafe {
            GetProcessAffinityMask(GetCurrentProcess(), &raw mut ours, &raw mut all);
            if ours != all || GetThreadGroupAffinity(GetCurrentThread(), &raw mut home) == 0 {
                return None;
            }
            let sizes = (0..GetActiveProcessorGroupCount()).map(|g| GetActiveProcessorCount(g));
            let sizes: Vec<_> = sizes.map(|size| size as usize).collect();
            Some(usize::from(home.Group)).filter(|&home| home < sizes.len()).map(|h| (sizes, h))
        }
    }

    /// If Windows refuses, the thread works where it is.
    pub fn move_to(group: usize, size: usize) {
        let mask = usize::MAX.unbounded_shr(usize::BITS.saturating_sub(size as u32));
        let affinity = GROUP_AFFINITY { Mask: mask, Group: group as u16, Reserved: [0; 3] };
        // SAFETY: it only reads `affinity`, and null means that the old one is not wanted.
        unsafe {
            SetThreadGroupAffinity(GetCurrentThread(), &raw const affinity, std::ptr::null_mut());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(threads: usize, sizes: &[usize], home: usize) -> Vec<usize> {
        let groups = || (0..threads).map(|number| group_of(number, sizes, home));
        (0..sizes.len()).map(|group| groups().filter(|&its| its == group).count()).collect()
    }

    #[test]
    fn threads_leave_their_group_only_when_it_is_full() {
        assert_eq!(load(8, &[64, 64], 1), [0, 8]);
        assert_eq!(load(64, &[64, 64], 1), [0, 64]);
        assert_eq!(load(100, &[64, 64], 0), [64, 36]);
        assert_eq!(load(136, &[64, 7, 64, 1], 2), [64, 7, 64, 1]);
        assert_eq!(load(144, &[64, 8], 0), [128, 16]);
        assert_eq!(load(100, &[12], 0), [100]);
    }
}
