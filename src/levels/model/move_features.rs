//! The features of one move. Each call on `rows` is one kind of feature.

use shakmaty::attacks::attacks as attacks_of;
use shakmaty::{Bitboard, Role, Square};

use super::rows::{ActiveRows, Axis, any_role, band, count, flag, role, signed};
use super::scene::{Scene, menaces, role_on, stake};
use super::survey::{Survey, is_passed, spans, worth};
use crate::board::{Board, Move, attacks};
use crate::cpu::SCALAR;

/// One move, and the position that it leads to.
pub struct MoveFeatures<'a> {
    scene: &'a Scene<'a>,
    mv: Move,
    role: Role,
    from: Square,
    to: Square,
    after: &'a Board,
    seen: Survey,
    /// What the piece attacks before the move, and after it.
    aims: (Bitboard, Bitboard),
    gain: i32,
    /// The gain, less what the reply takes back.
    see: i32,
}

impl<'a> MoveFeatures<'a> {
    pub fn new(scene: &'a Scene<'a>, mv: Move, after: &'a Board) -> Self {
        let Scene { board, us, .. } = *scene;
        let (role, from) = (board.mover(mv).role(), mv.from());
        let to = if mv.is_castle() { mv.castling_targets(us).0 } else { mv.to() };
        let seen = Survey::new(after, us);
        let aims = (
            attacks_of(from, role.of(us), board.occupied()),
            attacks_of(to, mv.promotion().unwrap_or(role).of(us), after.occupied()),
        );
        let gain =
            board.victim(mv).map_or(0, worth) + mv.promotion().map_or(0, |new| worth(new) - 1);
        Self { scene, mv, role, from, to, after, aims, gain, see: gain - seen.loss(to), seen }
    }

    pub fn describe(&self, rows: &mut ActiveRows) {
        self.geometry(rows);
        self.exchanges(rows);
        self.threats(rows);
        self.kings(rows);
        self.placement(rows);
        self.recent_moves(rows);
    }

    #[inline(always)]
    fn safe(&self) -> Axis {
        flag(self.see >= 0)
    }

    fn geometry(&self, rows: &mut ActiveRows) {
        let Self { scene, mv, from, to, .. } = *self;
        let piece = role(self.role);
        rows.one([piece, scene.square(to)]);
        rows.one([piece, scene.square(to), scene.phase()]);
        rows.one([piece, scene.square(from), flag(scene.material > 40)]);
        let step = |from: Square, to: Square| {
            (to.file() as i32 - from.file() as i32, scene.rank(to) - scene.rank(from))
        };
        let (sideways, forwards) = step(from, to);
        rows.one([piece, count(sideways.abs(), 6), signed(forwards, 5)]);
        rows.when(mv.is_castle(), [flag(mv.to() > from), scene.phase()]);
        rows.when(mv.is_en_passant(), []);
        rows.when(mv.promotion().is_some(), [any_role(mv.promotion())]);
        let rights = |board: &Board| (board.castling_rooks() & scene.us.backrank()).count();
        let lost = rights(scene.board) - rights(self.after);
        rows.when(lost > 0 && !mv.is_castle(), [piece, count(lost, 3)]);

        let neighbour = |centre: Square, at: Square| {
            let (sideways, forwards) = step(centre, at);
            let kind = role_on(scene.board, at);
            [piece, signed(sideways, 1), signed(forwards, 1), scene.is_ours(at), kind]
        };
        let others = scene.board.occupied().without(from);
        rows.each(attacks::king(to) & others, |at| neighbour(to, at));
        rows.each(attacks::king(from) & others, |at| neighbour(from, at));
    }

    fn exchanges(&self, rows: &mut ActiveRows) {
        let Self { scene, mv, from, to, after, ref seen, .. } = *self;
        let (piece, victim, before) = (role(self.role), scene.board.victim(mv), &scene.seen);
        let outcome = band(self.see, [-5, -2, -1, 0, 1, 2, 4]);
        rows.one([piece, any_role(victim), outcome]);
        rows.one([piece, any_role(seen.theirs.cheapest(to)), any_role(seen.ours.cheapest(to))]);
        let crowd = [seen.theirs.attackers(to), seen.ours.attackers(to)].map(|n| count(n, 3));
        rows.one([piece, crowd[0], crowd[1], flag(victim.is_some())]);
        let (attacker, guards) = (before.theirs.cheapest(from), before.ours.attackers(from));
        rows.one([piece, any_role(attacker), count(guards, 3), flag(before.loss(from) > 0)]);

        let left_hanging = seen.worst_loss(after.by_color(scene.us).without(to));
        rows.one([stake(scene.stakes.1), stake(left_hanging), stake(self.gain)]);
        let net = self.gain - left_hanging.max(seen.loss(to));
        rows.one([signed(net, 9)]);
        rows.one([stake(scene.stakes.0), signed((self.see - scene.stakes.0) / 2, 3)]);

        let takes = victim.is_some();
        let lead = band(scene.lead, [-4, -1, 2, 5]);
        rows.when(takes, [any_role(victim), lead, band(self.see, [0, 1])]);
        let rivals = flag(before.ours.twice.contains(to));
        rows.when(takes, [piece, any_role(before.ours.cheapest(to)), rivals]);
        rows.when(takes, [count(from.distance(to), 8), band(self.see, [0, 1, 3])]);

        // A capture from afar is easy to overlook.
        let hangs = self.see < 0;
        let takers =
            if hangs { after.attackers(SCALAR, to, after.occupied()) } else { Bitboard(0) };
        let takers = takers & after.by_color(!scene.us);
        rows.each(takers, |at| [role_on(after, at), count(at.distance(to), 6)]);
    }

    fn threats(&self, rows: &mut ActiveRows) {
        let Self { scene, from, to, after, ref seen, aims: (old_aim, aim), .. } = *self;
        let (piece, safe, before) = (role(self.role), self.safe(), &scene.seen);
        let (ours, theirs) = (after.by_color(scene.us).without(to), after.by_color(!scene.us));
        let (hung, hangs) = (before.hanging, seen.hanging);

        rows.one([stake(scene.stakes.0), stake(seen.worst_loss(theirs)), safe]);
        rows.each(aim & theirs, |at| [piece, role_on(after, at), flag(hangs.contains(at)), safe]);
        let forked = aim & theirs & (hangs | after.by_role(Role::King));
        rows.when(forked.more_than_one(), [piece, safe]);
        rows.each(old_aim & theirs & !aim, |at| [piece, role_on(after, at)]);
        let uncovered = theirs & seen.ours.all & !before.ours.all & !aim;
        rows.each(uncovered, |at| [role_on(after, at), flag(hangs.contains(at)), safe]);

        let attacked = before.theirs.all;
        rows.each(aim & !old_aim & ours, |at| {
            [piece, role_on(after, at), flag(attacked.contains(at))]
        });
        rows.each(ours & hung & !hangs, |at| {
            [role_on(after, at), flag(aim.contains(at)), flag(scene.their_aim.contains(at))]
        });
        rows.each(ours & hangs & !hung, |at| {
            [role_on(after, at), flag(old_aim.contains(at)), flag(attacked.contains(at))]
        });
        rows.each(ours & hangs & hung, |at| {
            [role_on(after, at), flag(scene.their_aim.contains(at))]
        });

        // Pins, skewers and batteries: what stands behind the first piece in line.
        let through = attacks_of(to, self.role.of(scene.us), after.occupied() & !aim) & !aim;
        rows.each(through & theirs, |at| {
            let front = (attacks::between(to, at) & after.occupied()).first().unwrap_or(at);
            let slider = count(self.role as i32 - Role::Bishop as i32, 3);
            [slider, scene.is_ours(front), role_on(after, front), role_on(after, at)]
        });
        let valuable = ours & (after.by_role(Role::King) | after.by_role(Role::Queen));
        let shields = |board: &Board, square: Square| {
            let behind = |pinner| {
                (valuable).into_iter().any(|at| {
                    attacks::between(pinner, at) & board.occupied() == Bitboard::from(square)
                })
            };
            let sliders = board.by_role(Role::Bishop) | board.by_role(Role::Rook);
            (board.attackers(SCALAR, square, board.occupied()) & theirs & sliders)
                .into_iter()
                .any(behind)
        };
        let was_pinned = attacked.contains(from) && shields(scene.board, from);
        let is_pinned = seen.theirs.all.contains(to) && shields(after, to);
        rows.when(was_pinned || is_pinned, [piece, flag(was_pinned), flag(is_pinned)]);
    }

    fn kings(&self, rows: &mut ActiveRows) {
        let Self { scene, from, to, after, ref seen, .. } = *self;
        let (piece, safe, before, us) = (role(self.role), self.safe(), &scene.seen, scene.us);
        let (checks, discovers) = (after.in_check(), after.checkers().without(to).any());
        let replies = if checks { after.count_moves(SCALAR) } else { 0 };
        rows.when(checks, [piece, safe, flag(discovers), count(replies, 5)]);
        rows.when(checks && replies == 0, []);
        rows.when(scene.board.in_check(), [piece, flag(self.mv.is_capture()), safe]);

        let (ours, theirs) = menaces(after, us, seen);
        rows.one([count(scene.menaces.0, 4), count(ours, 4), safe]);
        rows.one([count(scene.menaces.1, 4), count(theirs, 4), flag(checks)]);
        rows.one([
            signed(seen.ours.pressure - before.ours.pressure, 3),
            count(seen.ours.pressure, 7),
        ]);
        let relief = before.theirs.pressure - seen.theirs.pressure;
        rows.when(relief != 0, [signed(relief, 2), count(before.theirs.pressure, 6)]);

        let (own, other) = (scene.board.king(us), after.king(!us));
        let files = count(to.file().distance(other.file()), 5);
        rows.one([piece, files, signed(scene.rank(other) - scene.rank(to), 4)]);
        let nearer =
            |king: Square| signed(from.distance(king) as i32 - to.distance(king) as i32, 2);
        rows.one([piece, nearer(other), scene.phase()]);
        rows.one([piece, nearer(own), count(to.distance(own), 5)]);
    }

    fn placement(&self, rows: &mut ActiveRows) {
        let Self { scene, from, to, after, ref seen, aims: (old_aim, aim), .. } = *self;
        let (piece, board, before, us) = (role(self.role), scene.board, &scene.seen, scene.us);
        let room = |squares: Bitboard| band(squares.count() as i32, [1, 2, 4, 6, 9]);
        rows.one([
            piece,
            room(old_aim & !board.by_color(us) & !before.theirs.all),
            room(aim & !after.by_color(us) & !seen.theirs.all),
        ]);
        rows.one([piece, signed((seen.ours.mobility - before.ours.mobility) / 2, 4)]);
        rows.one([signed((seen.theirs.mobility - before.theirs.mobility) / 2, 4)]);

        let (our_pawns, their_pawns) =
            (board.pieces(us, Role::Pawn), board.pieces(!us, Role::Pawn));
        let file = |at: Square| {
            let has = |pawns: Bitboard| pawns.without(from).intersects(Bitboard::from(at.file()));
            count(usize::from(has(our_pawns)) + 2 * usize::from(has(their_pawns)), 4)
        };
        rows.one([piece, file(from), file(to), flag(from.file() == to.file())]);
        let outpost = |at| flag(!spans(at, us).1.intersects(their_pawns));
        rows.one([piece, outpost(from), outpost(to), count(scene.rank(to) / 2, 4)]);

        let runs = self.role == Role::Pawn && is_passed(after, to, us);
        let free = !spans(to, us).0.intersects(after.occupied());
        rows.when(runs, [count(scene.rank(to), 8), flag(free), self.safe(), scene.phase()]);
        let takes_passer = their_pawns.contains(to) && is_passed(board, to, !us);
        rows.when(takes_passer, [count(scene.rank(to), 8)]);

        // In an ending the pawns say where to go.
        let pawns = if scene.material < 25 { board.by_role(Role::Pawn) } else { Bitboard(0) };
        let passer = |&at: &Square| is_passed(board, at, us ^ their_pawns.contains(at));
        let passers: Bitboard = pawns.without(from).into_iter().filter(passer).collect();
        rows.each(passers, |at| {
            let nearer = signed(from.distance(at) as i32 - to.distance(at) as i32, 1);
            let path = spans(at, us ^ their_pawns.contains(at)).0;
            let covers = usize::from(aim.intersects(path)) + 2 * usize::from(path.contains(to));
            [piece, scene.is_ours(at), nearer, count(covers, 3)]
        });
        let prey = pawns & their_pawns & !before.theirs.by(Role::Pawn);
        let nearest =
            |at: Square| prey.into_iter().map(|pawn| pawn.distance(at)).min().unwrap_or(0);
        let nearer = signed(nearest(from) as i32 - nearest(to) as i32, 1);
        rows.when(prey.any(), [piece, nearer, count(nearest(to), 5)]);
    }

    fn recent_moves(&self, rows: &mut ActiveRows) {
        let Self { scene, from, to, aims: (_, aim), .. } = *self;
        let [theirs, ours, their_earlier, our_earlier] = scene.past;
        let (piece, takes) = (role(self.role), flag(self.mv.is_capture()));
        let outcome = band(self.see, [0, 1]);
        let near = |a: Square, b: Square| count(a.distance(b), 5);

        rows.when(
            theirs.known && to == theirs.to,
            [any_role(theirs.victim), role(theirs.role), outcome],
        );
        rows.when(theirs.known, [near(to, theirs.to), near(from, theirs.to), takes]);
        rows.when(theirs.known && to == theirs.from, [piece]);
        rows.when(theirs.known && aim.contains(theirs.to), [piece, role(theirs.role), self.safe()]);
        let chased = scene.their_aim.contains(from);
        rows.when(chased, [piece, role(theirs.role), flag(scene.seen.loss(from) > 0)]);
        rows.when(scene.their_aim.intersects(aim), [flag(scene.their_aim.contains(to)), piece]);

        let again = ours.known && from == ours.to;
        rows.when(again, [piece, flag(to == ours.from), flag(ours.victim.is_some()), takes]);
        rows.when(ours.known && !again, [near(to, ours.to), near(from, ours.to)]);
        rows.when(ours.known && !again, [piece, role(ours.role)]);
        let opened = to == ours.from || attacks::between(from, to).contains(ours.from);
        rows.when(ours.known && opened, [piece, role(ours.role)]);
        rows.when(scene.our_aim.contains(to), [piece, flag(again), takes, outcome]);

        rows.when(their_earlier.known && to == their_earlier.to, [takes, outcome]);
        let returns = flag(to == our_earlier.from);
        rows.when(our_earlier.known && from == our_earlier.to, [piece, returns, flag(again)]);
    }
}
