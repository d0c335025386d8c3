//! Every number in the search that is a matter of tuning, declared once.
//!
//! Margins are in the network's score units. Reductions are in 1/1024 of a ply, and the weights of
//! a history, an improvement or a shortfall in 1/1024 too.

/// The description of one tunable.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    /// A change that is large enough to measure.
    pub step: i32,
}

macro_rules! tunables {
    ($($name:ident: $default:expr, $min:expr, $max:expr, $step:expr;)*) => {
        /// The tunables' values: constants that take no space, or fields with the `tune` feature.
        #[derive(Clone, Copy, Debug)]
        pub struct Tunables {
            $(#[cfg(feature = "tune")] $name: i32,)*
        }

        impl Tunables {
            /// The values that are played with.
            pub const DEFAULT: Self = Self { $(#[cfg(feature = "tune")] $name: $default,)* };

            /// All tunables.
            pub const ALL: &[Tunable] = &[$(
                Tunable { name: stringify!($name), default: $default, min: $min, max: $max, step: $step },
            )*];

            /// Sets the tunable of that name, within its range. Returns whether there is one.
            #[cfg(feature = "tune")]
            pub fn set(&mut self, name: &str, value: i32) -> bool {
                match name {
                    $(stringify!($name) => self.$name = value.clamp($min, $max),)*
                    _ => return false,
                }
                true
            }

            $(
                #[inline(always)]
                pub(super) fn $name(&self) -> i32 {
                    cfg_select! { feature = "tune" => { self.$name } _ => { $default } }
                }
            )*
        }
    };
}

tunables! {
    // name: default, minimum, maximum, step
    aspiration_window: 17, 4, 60, 3;
    aspiration_steady: 1, 0, 3, 1;
    aspiration_growth_percent: 42, 15, 120, 8;

    fifty_move_fade: 6, 0, 9, 1;
    optimism: 40, 0, 100, 8;
    optimism_half_score: 177, 60, 500, 25;
    eval_swing_weight: 103, 0, 240, 16;
    eval_swing_base: 186, 0, 500, 40;
    eval_swing_max: 800, 200, 2000, 100;
    hindsight_deepen_reduction: 3107, 1024, 5120, 400;
    hindsight_shorten_margin: 57, 0, 300, 20;

    hunt_score: 1500, 800, 4000, 150;
    razor_base: 319, 80, 700, 40;
    razor_per_depth_squared: 230, 60, 500, 30;
    reverse_futility_base: 13, -60, 80, 8;
    reverse_futility_per_depth: 60, 10, 150, 8;
    reverse_futility_per_depth_squared: 6, 0, 16, 1;
    reverse_futility_improving: 27, 0, 160, 12;
    reverse_futility_improvement: 86, 0, 400, 24;
    reverse_futility_correction: 30, 0, 128, 10;
    reverse_futility_calm: 24, 0, 80, 8;
    reverse_futility_threatened: 24, 0, 120, 12;
    reverse_futility_trust_percent: 46, 0, 100, 8;
    null_margin: 119, 0, 450, 25;
    null_margin_per_depth: 12, 0, 40, 3;
    null_table_pv: 94, 0, 300, 20;
    null_improvement: 115, 0, 400, 24;
    null_reduction: 4792, 2500, 7500, 300;
    null_reduction_per_depth: 295, 150, 550, 30;
    null_reduction_per_lead: 4, 1, 12, 1;
    probcut_margin: 250, 80, 450, 20;
    probcut_improving: 69, 0, 140, 12;
    probcut_overshoot: 292, 100, 900, 40;
    table_probcut_margin: 396, 150, 800, 40;

    late_moves_base: 38, 16, 112, 8;
    late_moves_per_depth_squared: 9, 4, 32, 2;
    late_moves_improving: 6, 0, 16, 2;
    late_moves_improvement: 58, 0, 200, 12;
    late_moves_history: 8, 0, 32, 2;
    futility_base: 83, -150, 250, 18;
    futility_per_depth: 80, 40, 200, 10;
    futility_history: 5, 0, 80, 5;
    history_pruning_per_depth: 3500, 1000, 12000, 450;
    noisy_futility_base: 118, -50, 400, 30;
    noisy_futility_per_depth: 120, 30, 300, 14;
    noisy_futility_history: 50, 0, 128, 8;
    quiet_see_per_depth_squared: 17, 4, 60, 3;
    quiet_see_free_depth: 2, 0, 4, 1;
    quiet_see_history: 15, 0, 64, 4;
    noisy_see_per_depth: 43, 10, 220, 10;
    noisy_see_per_depth_squared: 7, 0, 20, 1;
    noisy_see_history: 25, 0, 64, 5;
    check_see_per_depth: 60, 0, 300, 20;
    quiescence_futility: 331, 50, 900, 25;
    quiescence_see: 80, 0, 200, 18;
    quiescence_see_shortfall: 126, 0, 512, 24;
    quiescence_see_history: 15, 0, 64, 4;

    singular_margin: 14, 6, 40, 2;
    singular_exact_margin: 8, 2, 40, 2;
    shallow_singular_depth: 6, 0, 10, 1;
    shallow_singular_margin: 30, 0, 150, 8;
    double_extension_margin: 9, -20, 50, 4;
    triple_extension_margin: 65, 10, 200, 12;
    extension_pv_margin: 226, 50, 600, 30;
    multi_cut_trust_percent: 64, 0, 100, 8;

    iir_depth: 6, 3, 200, 1;
    iir_reduction_max: 3072, 0, 8192, 512;
    reduction_base: 1362, 0, 2200, 130;
    reduction_slope: 207, 120, 320, 14;
    reduction_per_move: 34, 0, 100, 8;
    reduction_noisy: 643, 0, 2200, 160;
    reduction_cut_node: 1610, 0, 3000, 200;
    reduction_unguided: 1014, 0, 2600, 160;
    reduction_pv: 588, 0, 1800, 160;
    reduction_wide_window: 460, 0, 1200, 100;
    reduction_table_pv: 1050, 0, 2200, 160;
    reduction_deep_table_pv: 808, 0, 1800, 160;
    reduction_table_pv_above_alpha: 565, 0, 1600, 140;
    reduction_table_below_alpha: 530, 0, 1600, 140;
    reduction_table_shallow: 232, 0, 1000, 100;
    reduction_alpha_raised: 855, 0, 2000, 160;
    reduction_worsening: 384, 0, 1600, 120;
    reduction_worsening_slope: 2, 0, 6, 1;
    reduction_below_alpha: 1, 0, 8, 1;
    reduction_hunt: 1024, 0, 2500, 200;
    reduction_check: 1000, 0, 2000, 160;
    reduction_check_max: 2048, 0, 6144, 400;
    reduction_noisy_table_move: 645, 0, 2000, 160;
    reduction_easy_children: 1016, 0, 2400, 160;
    reduction_correction: 4, 0, 20, 1;
    reduction_quiet_history: 108, 30, 240, 12;
    reduction_noisy_history: 97, 20, 260, 16;
    first_move_credit: 2550, 0, 6000, 300;
    first_move_reduction: 3269, 1500, 9000, 300;
    first_move_double_reduction: 5597, 3000, 12000, 400;
    deeper_margin: 48, 10, 120, 8;
    shallower_margin: 9, 0, 30, 3;

    good_capture_base: 33, -100, 150, 16;
    good_capture_history: 28, 0, 80, 6;
    order_victim: 11, 3, 24, 2;
    order_killer: 13744, 0, 30000, 2000;
    order_check: 12094, 0, 24000, 1800;
    order_threat: 16, 0, 40, 3;

    bonus_per_depth: 280, 60, 450, 20;
    bonus_max: 2600, 700, 4000, 180;
    malus_per_depth: 216, 60, 600, 28;
    malus_max: 2200, 600, 3200, 180;
    malus_fade: 7, 0, 24, 2;
    butterfly_percent: 190, 60, 320, 20;
    continuation_percent: 109, 40, 220, 12;
    capture_percent: 89, 40, 220, 12;
    capture_malus_percent: 150, 40, 300, 16;
    pawn_history_percent: 103, 0, 220, 12;
    table_cutoff_bonus_percent: 72, 0, 200, 14;
    late_move_bonus: 161, 0, 400, 25;
    fail_low_bonus_percent: 69, 0, 200, 14;
    fail_low_surprise: 101, 20, 250, 14;
    fail_low_capture_bonus: 297, 0, 1200, 70;
    correction_rate: 32, 8, 80, 5;
    correction_pawn: 95, 20, 260, 12;
    correction_non_pawn: 85, 20, 260, 12;
    correction_recent_moves: 81, 0, 260, 12;
    correction_earlier_moves: 58, 0, 260, 12;

    clock_horizon: 30, 15, 50, 2;
    clock_late_horizon: 17, 8, 40, 2;
    clock_horizon_pace: 3, 1, 10, 1;
    clock_period_horizon: 36, 15, 60, 3;
    clock_paid_ahead: 110, 60, 200, 10;
    clock_reserve_ms: 60, 0, 500, 10;
    clock_sliver_percent: 10, 2, 25, 2;
    clock_increment_percent: 75, 40, 100, 5;
    clock_soft_max_percent: 40, 20, 50, 4;
    clock_hard_factor: 8, 3, 12, 1;
    clock_hard_max_percent: 70, 50, 85, 4;
    time_node_share_base: 230, 160, 320, 12;
    time_node_share_slope: 165, 80, 200, 10;
    time_unstable: 125, 100, 200, 8;
    time_stability_step: 4, 0, 10, 1;
    time_steady_score_step: 3, 0, 6, 1;
    time_best_move_change: 18, 0, 60, 5;
    time_score_drop: 48, 0, 160, 12;
    time_drop_since_last_move: 27, 0, 100, 8;
    time_percent: 90, 50, 200, 8;
}
