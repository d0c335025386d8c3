use super::*;
use crate::board::tests::board;

const LEVEL: &str = "r3k3/ppp5/2n5/8/8/2N5/PPP5/R3K3 w - - 0 1";
const BISHOPS: &str = "r3k3/ppp5/1nn5/8/8/1BB5/PPP5/R3K3 w - - 0 1";
const ROOKS: &str = "r3k3/8/8/8/8/8/8/R3K3 w - - 0 1";

/// Of games in which two bishops are worth more than the score says, and bare rooks mostly draw.
fn samples() -> Vec<Sample> {
    let kinds = [(LEVEL, 0.0, 1.0), (BISHOPS, 1.0, 1.0), (ROOKS, 0.0, 3.0)];
    let mut dice = Rng::with_seed(1);
    let sample = |(fen, extra, margin): (&str, f32, f32)| {
        let (score, chance) = (dice.i32(-300..=300), dice.f32());
        let lead = score as f32 / 100.0 + extra + (chance / (1.0 - chance)).ln();
        let result = u8::from(lead > -margin) + u8::from(lead > margin);
        Sample::new(&board(fen), Label { result, ..Label::of_score(shakmaty::Color::White, score) })
    };
    kinds.into_iter().cycle().take(6000).map(sample).collect()
}

#[test]
fn results_show_what_the_scores_lack() {
    let Correction { model, losses: [plain, corrected], .. } =
        Correction::fit(&samples(), 0.1, 1).unwrap();
    assert!(corrected < plain, "{plain} to {corrected}");
    let fair = |fen, score, drawishness| model.fair_score(&board(fen), score, drawishness);
    let extra = fair(BISHOPS, 0.0, 0.0) - fair(LEVEL, 0.0, 0.0);
    assert!(extra > 20.0, "{extra}");
    let [level, rooks] = [LEVEL, ROOKS].map(|fen| fair(fen, 150.0, 1.0));
    assert!(0.0 < rooks && rooks < level / 2.0, "{rooks} and {level}");
}

#[test]
fn too_few_samples_are_refused() {
    assert!(matches!(Correction::fit(&samples()[..5], 1.0, 1), Err(LabError::NoGames)));
}
