//! Finding table files, and saying what is wrong with a set of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use super::mapping::MappedFiles;

pub type Tables = shakmaty_syzygy::Tablebase<shakmaty::Chess>;

/// How many files a warning names before it counts the rest.
const NAMES_IN_A_WARNING: usize = 3;

/// The tables in some folders.
pub struct Scan {
    pub tables: Tables,
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Scan {
    pub fn new(folders: &[PathBuf]) -> Scan {
        let tables = Tables::with_filesystem(Arc::new(MappedFiles::default()));
        let mut scan = Scan { tables, files: Vec::new(), warnings: Vec::new() };
        let mut damaged = Vec::new();
        for folder in folders {
            match table_files(folder) {
                Ok(files) if files.is_empty() => {
                    scan.warnings.push(format!("no Syzygy tables in {}", folder.display()));
                }
                Ok(files) => damaged.extend(files.into_iter().filter_map(|file| scan.add(file))),
                Err(error) => scan
                    .warnings
                    .push(format!("cannot read the Syzygy folder {}: {error}", folder.display())),
            }
        }
        scan.warn_of_gaps(&damaged);
        scan
    }

    /// Gives the file back if it is damaged. Files go in one by one, so that it spoils no other.
    fn add(&mut self, file: PathBuf) -> Option<PathBuf> {
        match self.tables.add_file(&file) {
            Ok(()) => self.files.push(file),
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => {} // not a table's name
            Err(_) => return Some(file),
        }
        None
    }

    fn warn_of_gaps(&mut self, damaged: &[PathBuf]) {
        let seen: HashSet<_> =
            self.files.iter().chain(damaged).flat_map(|f| f.file_name()).collect();
        let pieces = self.tables.max_pieces();
        let mut missing = complete_set(pieces);
        missing.retain(|name| !seen.contains(Path::new(name).as_os_str()));

        if !damaged.is_empty() {
            let damaged: Vec<_> = damaged.iter().map(|file| file.display().to_string()).collect();
            let names = summary(&damaged);
            self.warnings.push(format!("skipping Syzygy files cut short or unreadable: {names}"));
        }
        if !missing.is_empty() {
            let names = summary(&missing);
            self.warnings.push(format!("the Syzygy tables for up to {pieces} pieces lack {names}"));
        }
    }
}

/// Reads a list of folders written like the system's `PATH`.
pub fn split_folders(list: &str) -> Vec<PathBuf> {
    // A folder's own name may hold the separator.
    if Path::new(list).is_dir() {
        return vec![list.into()];
    }
    // People put spaces round the separator, and paste paths with their quotes.
    let tidy = |folder: PathBuf| folder.to_string_lossy().trim().trim_matches('"').to_owned();
    env::split_paths(list).map(tidy).filter(|f| !f.is_empty()).map(PathBuf::from).collect()
}

fn table_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut files = paths.collect::<io::Result<Vec<_>>>()?;
    files
        .retain(|file| file.extension().is_some_and(|ending| ending == "rtbw" || ending == "rtbz"));
    files.sort();
    Ok(files)
}

fn summary(names: &[String]) -> String {
    let (first, rest) = names.split_at(names.len().min(NAMES_IN_A_WARNING));
    let first = first.join(", ");
    if rest.is_empty() { first } else { format!("{first} and {} more", rest.len()) }
}

/// The name of every file for up to so many pieces, those that matter most first.
fn complete_set(pieces: usize) -> Vec<String> {
    let mut endings = Vec::new();
    for besides_kings in 1..=pieces.saturating_sub(2) {
        for fewer in 0..=besides_kings / 2 {
            for (index, strong) in armies(besides_kings - fewer).iter().enumerate() {
                // Of two sides equal in number, a name puts the stronger first.
                let stronger = if 2 * fewer == besides_kings { index } else { 0 };
                let weaker = armies(fewer).into_iter().skip(stronger);
                endings.extend(weaker.map(|weak| format!("{strong}v{weak}")));
            }
        }
    }
    let files = |extension| endings.iter().map(move |ending| format!("{ending}.{extension}"));
    files("rtbw").chain(files("rtbz")).collect()
}

/// Every choice of a king and so many other pieces, strongest first.
fn armies(pieces: usize) -> Vec<String> {
    const ROLES: &str = "QRBNP";
    let mut armies = vec![String::from("K")];
    for _ in 0..pieces {
        let extend = |army: String| {
            let weakest = ROLES.find(|role| army.ends_with(role)).unwrap_or(0);
            ROLES[weakest..].chars().map(move |role| format!("{army}{role}"))
        };
        armies = armies.into_iter().flat_map(extend).collect();
    }
    armies
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder of files that have a table's size, which is all that a scan looks at.
    fn folder_with(names: &[String]) -> tempfile::TempDir {
        let folder = tempfile::Builder::new().prefix("tablés ♞ ").tempdir().unwrap();
        for name in names {
            fs::write(folder.path().join(name), [0; 80]).unwrap();
        }
        folder
    }

    fn scan(folder: &tempfile::TempDir) -> Scan {
        Scan::new(&split_folders(folder.path().to_str().unwrap()))
    }

    #[test]
    fn complete_sets_have_the_published_sizes_and_names() {
        let tables = [0, 3, 4, 5, 6, 7].map(|pieces| complete_set(pieces).len() / 2);
        assert_eq!(tables, [0, 5, 35, 145, 510, 1511]);
        for name in ["KRRvKQ.rtbw", "KBvKN.rtbz", "KPvKP.rtbw", "KQPvKRB.rtbw"] {
            assert!(complete_set(6).contains(&name.to_owned()), "{name}");
        }
    }

    #[test]
    fn a_set_may_be_spread_over_folders() {
        let names = complete_set(3);
        let (first, second) = (folder_with(&names[..4]), folder_with(&names[4..]));
        let separator = if cfg!(windows) { ';' } else { ':' };
        let (first, second) = (first.path().display(), second.path().display());
        let scan =
            Scan::new(&split_folders(&format!("{first}{separator} \"{second}\"{separator}")));
        assert_eq!((scan.files.len(), scan.warnings), (10, vec![]));
    }

    #[test]
    fn a_cut_file_is_named_once_and_spoils_no_other() {
        let folder = folder_with(&complete_set(3));
        fs::write(folder.path().join("KBvK.rtbw"), [0; 50]).unwrap();
        let scan = scan(&folder);
        assert_eq!((scan.files.len(), scan.warnings.len()), (9, 1));
        assert!(scan.warnings[0].ends_with("KBvK.rtbw"));
    }

    #[test]
    fn a_partial_set_gets_one_line() {
        let folder = folder_with(&["KPvK.rtbw".into(), "KPvK.rtbz".into(), "notes.rtbw".into()]);
        assert_eq!(
            scan(&folder).warnings,
            [
                "the Syzygy tables for up to 3 pieces lack KQvK.rtbw, KRvK.rtbw, KBvK.rtbw and 5 more"
            ]
        );
    }

    #[test]
    fn an_empty_or_absent_folder_is_named() {
        let folder = folder_with(&[]);
        for path in [folder.path().to_owned(), folder.path().join("absent")] {
            let path = path.to_str().unwrap();
            let warnings = Scan::new(&split_folders(path)).warnings;
            assert!(matches!(&warnings[..], [line] if line.contains(path)), "{warnings:?}");
        }
        assert!(Scan::new(&split_folders("")).warnings.is_empty());
    }
}
