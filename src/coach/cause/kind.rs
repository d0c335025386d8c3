//! The kinds of cause, and their names.

/// What is wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CauseKind {
    /// The reply takes a piece for next to nothing.
    HangsPiece,
    /// One piece attacks two, and takes one of them.
    Fork,
    /// A piece is lost because it, or its defender, shields a greater one.
    Pin,
    /// A piece must step aside, and the one behind it is taken.
    Skewer,
    /// One piece moves out of another's way, and one of the two takes something.
    DiscoveredAttack,
    /// Material is lost in a way that has no name here.
    LosesMaterial,
    /// The opponent now has a forced mate.
    AllowsMate,
    /// The mover had a forced mate.
    MissesMate,
    /// The best move would have won material.
    MissesMaterial,
    /// A pawn of the opponent's promotes.
    AllowsPromotion,
    /// The move stalemates, or lets the opponent force stalemate.
    Stalemate,
    /// The reply takes a pawn for nothing.
    HangsPawn,
    /// The opponent wins material with a move that was threatened already.
    IgnoredThreat,
    /// An attacked piece has no safe square.
    TrappedPiece,
    /// A defender is taken, driven off or drawn away, and what it defended falls.
    RemovedDefender,
    /// The opponent gains by a check or capture before the expected recapture.
    InBetweenMove,
    /// A trade costs material, or leads to a worse position.
    BadTrade,
    /// The opponent attacks the king with checks and threats of mate.
    KingAttack,
    /// The best move would have started such an attack.
    MissesAttack,
    /// A passed pawn gets through to the last ranks, or costs a piece.
    PassedPawn,
    /// The opponent can draw by repetition.
    Repetition,
    /// The opponent can draw by the fifty-move rule.
    FiftyMoves,
    /// The mover could have drawn by repetition, stalemate or the fifty-move rule.
    MissesDraw,
    /// The move changes the result of an ending of up to four men.
    SpoilsEnding,
    /// One move makes two threats.
    DoubleAttack,
    /// The king has to move before it has castled.
    LosesCastling,
    /// The best move takes the same man with another piece.
    WrongCapture,
    /// The move takes something that the best move leaves.
    GreedyCapture,
    /// The best move is a capture, and the move played does not get round to it.
    MissesCapture,
    /// The best move is a trade.
    MissesTrade,
    /// The piece that moves is attacked at once, and has to move again.
    LosesTime,
    /// The best move is to castle.
    MissesCastling,
    /// The best move is a check.
    MissesCheck,
    /// The best move advances a passed pawn.
    MissesPawnPush,
    /// The best move brings the king forward in an ending.
    MissesKingMove,
    /// A trade leaves the mover with doubled pawns.
    DoubledPawns,
    /// A knight, rook or queen gets into the mover's camp.
    Invasion,
    /// The best line brings one into the opponent's.
    MissesInvasion,
    /// The best move attacks a piece.
    MissesThreat,
    /// The reply attacks one, which it could not after the best move.
    AllowsThreat,
    /// The reply takes a man that the best move keeps.
    LeavesEnPrise,
    /// The man that moves is taken, and there is too little to show for it.
    UnsoundSacrifice,
    /// The best move brings a knight or bishop out.
    MissesDevelopment,
    /// The move checks, where the best move has better to do.
    IdleCheck,
    /// The best move is a pawn break.
    MissesPawnBreak,
}

impl CauseKind {
    /// The word that stands in JSON.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// What to call such moves in a list.
    pub(crate) fn heading(self) -> &'static str {
        self.names().1
    }

    /// Whether the proof is the best line. For the other kinds it is the refutation.
    pub(crate) fn is_miss(self) -> bool {
        self.name().starts_with("misses")
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::HangsPiece => ("hangs_piece", "Hanging a piece"),
            Self::Fork => ("fork", "Allowing a fork"),
            Self::Pin => ("pin", "Losing material to a pin"),
            Self::Skewer => ("skewer", "Allowing a skewer"),
            Self::DiscoveredAttack => ("discovered_attack", "Allowing a discovered attack"),
            Self::LosesMaterial => ("loses_material", "Losing material in other ways"),
            Self::AllowsMate => ("allows_mate", "Allowing a mate"),
            Self::MissesMate => ("misses_mate", "Missing a mate"),
            Self::MissesMaterial => ("misses_material", "Missing a win of material"),
            Self::AllowsPromotion => ("allows_promotion", "Letting a pawn promote"),
            Self::Stalemate => ("stalemate", "Stalemate"),
            Self::HangsPawn => ("hangs_pawn", "Hanging a pawn"),
            Self::IgnoredThreat => ("ignored_threat", "Ignoring a threat"),
            Self::TrappedPiece => ("trapped_piece", "Getting a piece trapped"),
            Self::RemovedDefender => ("removed_defender", "Having a defender removed"),
            Self::InBetweenMove => ("in_between_move", "Overlooking an in-between move"),
            Self::BadTrade => ("bad_trade", "Making a bad trade"),
            Self::KingAttack => ("king_attack", "Allowing an attack on the king"),
            Self::MissesAttack => ("misses_attack", "Missing an attack on the king"),
            Self::PassedPawn => ("passed_pawn", "Letting a passed pawn through"),
            Self::Repetition => ("repetition", "Allowing a draw by repetition"),
            Self::FiftyMoves => ("fifty_moves", "Allowing a draw by the fifty-move rule"),
            Self::MissesDraw => ("misses_draw", "Missing a draw"),
            Self::SpoilsEnding => ("spoils_ending", "Spoiling a basic ending"),
            Self::DoubleAttack => ("double_attack", "Allowing a double attack"),
            Self::LosesCastling => ("loses_castling", "Losing the right to castle"),
            Self::WrongCapture => ("wrong_capture", "Taking with the wrong piece"),
            Self::GreedyCapture => ("greedy_capture", "Taking what should be left"),
            Self::MissesCapture => ("misses_capture", "Missing a strong capture"),
            Self::MissesTrade => ("misses_trade", "Missing a good trade"),
            Self::LosesTime => ("loses_time", "Losing time"),
            Self::MissesCastling => ("misses_castling", "Castling too late"),
            Self::MissesCheck => ("misses_check", "Missing a strong check"),
            Self::MissesPawnPush => ("misses_pawn_push", "Not pushing a passed pawn"),
            Self::MissesKingMove => ("misses_king_move", "Leaving the king idle"),
            Self::DoubledPawns => ("doubled_pawns", "Allowing doubled pawns"),
            Self::Invasion => ("invasion", "Letting a piece in"),
            Self::MissesInvasion => ("misses_invasion", "Missing a way in for a piece"),
            Self::MissesThreat => ("misses_threat", "Missing a strong threat"),
            Self::AllowsThreat => ("allows_threat", "Allowing a strong threat"),
            Self::LeavesEnPrise => ("leaves_en_prise", "Leaving a man to be taken"),
            Self::UnsoundSacrifice => ("unsound_sacrifice", "Making an unsound sacrifice"),
            Self::MissesDevelopment => ("misses_development", "Developing too slowly"),
            Self::IdleCheck => ("idle_check", "Checking to no purpose"),
            Self::MissesPawnBreak => ("misses_pawn_break", "Missing a pawn break"),
        }
    }
}
