//! Large pages on Windows, which it gives to accounts that have the right "Lock pages in memory".
#![allow(unsafe_code)]

use std::ptr::{self, NonNull};

use once_cell::sync::Lazy;
use windows_sys::Win32::Foundation::{CloseHandle, ERROR_SUCCESS, GetLastError, LUID};
use windows_sys::Win32::Security::{
    AdjustTokenPrivileges, LUID_AND_ATTRIBUTES, LookupPrivilegeValueW, SE_LOCK_MEMORY_NAME,
    SE_PRIVILEGE_ENABLED, TOKEN_ADJUST_PRIVILEGES, TOKEN_PRIVILEGES,
};
use windows_sys::Win32::System::Memory::{
    GetLargePageMinimum, MEM_COMMIT, MEM_LARGE_PAGES, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE,
    VirtualAlloc, VirtualFree,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// Zeroed memory that starts on a large page.
pub struct LargePages(NonNull<u8>);

impl LargePages {
    /// `None` without the right, or when memory is too fragmented.
    pub fn zeroed(bytes: usize) -> Option<Self> {
        static PAGE_BYTES: Lazy<Option<usize>> = Lazy::new(claim_right);
        let bytes = bytes.checked_next_multiple_of((*PAGE_BYTES)?)?;
        let kind = MEM_RESERVE | MEM_COMMIT | MEM_LARGE_PAGES;
        // SAFETY: given no address, it touches no memory that is in use.
        let start = unsafe { VirtualAlloc(ptr::null(), bytes, kind, PAGE_READWRITE) };
        NonNull::new(start.cast()).map(Self)
    }

    pub fn start(&self) -> *mut u8 {
        self.0.as_ptr()
    }
}

impl Drop for LargePages {
    fn drop(&mut self) {
        // SAFETY: the address came from `VirtualAlloc`, and is freed only here.
        unsafe { VirtualFree(self.start().cast(), 0, MEM_RELEASE) };
    }
}

/// Switches the right on for this process, and gives the size of a large page.
fn claim_right() -> Option<usize> {
    let (mut token, mut id) = (ptr::null_mut(), LUID::default());
    // SAFETY: each pointer is to a live variable of the type asked for, or is null where the
    // argument is optional. The token is used only if it was opened, and is closed once.
    unsafe {
        if LookupPrivilegeValueW(ptr::null(), SE_LOCK_MEMORY_NAME, &raw mut id) == 0
            || OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &raw mut token) == 0
        {
            return None;
        }
        let right = LUID_AND_ATTRIBUTES { Luid: id, Attributes: SE_PRIVILEGE_ENABLED };
        let wanted = TOKEN_PRIVILEGES { PrivilegeCount: 1, Privileges: [right] };
        AdjustTokenPrivileges(token, 0, &raw const wanted, 0, ptr::null_mut(), ptr::null_mut());
        // It returns success even for a right that the account lacks.
        let granted = GetLastError() == ERROR_SUCCESS;
        CloseHandle(token);
        granted.then_some(GetLargePageMinimum())
    }
}
