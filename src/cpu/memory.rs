//! Memory as the processor likes it: huge pages and prefetching.
#![allow(unsafe_code)]

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};

const HUGE_PAGE: usize = 2 << 20;

/// A zeroed slice straight from the operating system, on huge pages where it offers them.
/// Tables that are read at random miss the address cache far less often there.
pub struct HugeSlice<T> {
    map: MmapRaw,
    offset: usize,
    len: usize,
    owns: PhantomData<T>,
}

impl<T: Zeroable> HugeSlice<T> {
    /// Maps `len` zeroed items. The pages are backed only when they are first written.
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= HUGE_PAGE) };
        // Whole huge pages, and one more so that the start can be aligned.
        let bytes = len
            .checked_mul(size_of::<T>())
            .and_then(|bytes| (bytes.div_ceil(HUGE_PAGE) + 1).checked_mul(HUGE_PAGE));
        let map = MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?;
        // Only a hint: small pages work too.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let address = map.as_ptr().addr();
        let offset = address.next_multiple_of(HUGE_PAGE) - address;
        Ok(Self { map: map.into(), offset, len, owns: PhantomData })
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
        // SAFETY: `zeroed` mapped `len` items and more than `offset` bytes to spare, and chose
        // `offset` to align them. Zero bytes are a valid `T`. The mapping is anonymous, lives as
        // long as `self`, and is reached only through borrows of `self`.
        unsafe {
            std::slice::from_raw_parts(self.map.as_mut_ptr().add(self.offset).cast(), self.len)
        }
    }
}

impl<T> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `self` is borrowed exclusively.
        unsafe {
            std::slice::from_raw_parts_mut(self.map.as_mut_ptr().add(self.offset).cast(), self.len)
        }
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
