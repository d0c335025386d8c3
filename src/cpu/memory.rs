//! Memory as the processor likes it: huge pages and prefetching.
#![allow(unsafe_code)]

use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};

#[cfg(windows)]
use crate::system::large_pages::LargePages;

const HUGE_PAGE: usize = 2 << 20;

/// A zeroed slice straight from the operating system, on huge pages where it offers them.
/// Tables that are read at random miss the address cache far less often there.
pub struct HugeSlice<T> {
    start: *mut T,
    len: usize,
    _pages: Pages,
}

// SAFETY: it owns its items, as a `Box<[T]>` does, and any thread may free its pages.
unsafe impl<T: Send> Send for HugeSlice<T> {}
// SAFETY: a shared borrow of it gives only shared borrows of its items.
unsafe impl<T: Sync> Sync for HugeSlice<T> {}

#[expect(dead_code, reason = "held only to be freed")]
enum Pages {
    Mapped(MmapRaw),
    #[cfg(windows)]
    Large(LargePages),
}

impl Pages {
    /// At least so many zero bytes, and their start, which is that of a huge page.
    fn zeroed(bytes: usize) -> io::Result<(*mut u8, Self)> {
        #[cfg(windows)]
        if let Some(pages) = LargePages::zeroed(bytes) {
            return Ok((pages.start(), Self::Large(pages)));
        }
        // Whole huge pages, and one more so that the start can be aligned.
        let bytes = (bytes.div_ceil(HUGE_PAGE) + 1).checked_mul(HUGE_PAGE);
        let map = MmapRaw::from(MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?);
        // Only a hint: small pages work too.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let start = map.as_mut_ptr().map_addr(|address| address.next_multiple_of(HUGE_PAGE));
        Ok((start, Self::Mapped(map)))
    }
}

impl<T: Zeroable> HugeSlice<T> {
    /// Maps `len` zeroed items. A page is backed when it is first written, by memory near the
    /// thread that writes it. Only Windows' large pages are backed at once.
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= HUGE_PAGE) };
        let bytes = len.checked_mul(size_of::<T>()).ok_or(io::ErrorKind::OutOfMemory)?;
        let (start, _pages) = Pages::zeroed(bytes)?;
        Ok(Self { start: start.cast(), len, _pages })
    }

    /// For a few MiB, where failure is as fatal as that of any small allocation.
    pub fn small(len: usize) -> Self {
        Self::zeroed(len).expect("out of memory")
    }
}

impl<T> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `start` is aligned, and followed by room for `len` items. Zero bytes are a valid
        // `T`. The pages live as long as `self`, and are reached only through borrows of it.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

impl<T> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `self` is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    let address = std::ptr::from_ref(item).cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no visible effect.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every 64-bit ARM processor has `prfm`, and a prefetch has no visible effect.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
