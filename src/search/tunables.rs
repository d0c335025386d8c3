//! Every number in the search that is a matter of tuning, declared once.
//!
//! Margins are in the network's score units. Reductions are in 1/1024 of a ply.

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
    aspiration_window: 16, 4, 60, 3;
    aspiration_growth_percent: 40, 15, 120, 8;

    eval_swing_weight: 80, 0, 240, 16;
    hindsight_deepen_reduction: 3072, 1024, 5120, 400;
    hindsight_shorten_margin: 90, 0, 300, 20;

    razor_base: 320, 80, 700, 40;
    razor_per_depth_squared: 240, 60, 500, 30;
    reverse_futility_per_depth: 60, 20, 150, 8;
    reverse_futility_per_depth_squared: 3, 0, 16, 1;
    reverse_futility_improving: 65, 0, 160, 12;
    reverse_futility_correction: 32, 0, 128, 10;
    reverse_futility_calm: 20, 0, 80, 8;
    reverse_futility_threatened: 25, 0, 120, 12;
    null_margin: 140, 0, 350, 25;
    null_margin_per_depth: 14, 0, 40, 3;
    null_reduction: 4600, 2500, 7000, 300;
    null_reduction_per_depth: 320, 150, 550, 30;
    null_reduction_per_lead: 5, 1, 12, 1;
    probcut_margin: 220, 80, 400, 20;
    probcut_improving: 60, 0, 140, 12;
    table_probcut_margin: 400, 150, 800, 40;

    late_moves_base: 48, 16, 112, 8;
    late_moves_per_depth_squared: 16, 6, 32, 2;
    futility_base: 110, 20, 300, 18;
    futility_per_depth: 95, 40, 200, 10;
    futility_history: 8, 0, 24, 2;
    noisy_futility_base: 220, 50, 500, 30;
    noisy_futility_per_depth: 200, 60, 400, 25;
    history_pruning_per_depth: 4000, 1000, 9000, 450;
    quiet_see_per_depth_squared: 22, 6, 60, 4;
    noisy_see_per_depth: 105, 40, 220, 12;
    noisy_see_history: 24, 0, 64, 5;
    quiescence_futility: 200, 50, 450, 25;
    quiescence_see: 60, 0, 200, 18;

    singular_margin: 16, 6, 40, 2;
    double_extension_margin: 12, 0, 50, 4;
    triple_extension_margin: 80, 20, 200, 12;

    reduction_base: 700, 0, 1800, 130;
    reduction_slope: 212, 120, 320, 14;
    reduction_noisy: 900, 0, 2200, 160;
    reduction_cut_node: 1500, 0, 3000, 200;
    reduction_pv: 600, 0, 1800, 160;
    reduction_table_pv: 900, 0, 2200, 160;
    reduction_deep_table_pv: 700, 0, 1800, 160;
    reduction_unguided: 700, 0, 1800, 160;
    reduction_worsening: 600, 0, 1600, 140;
    reduction_check: 900, 0, 2000, 160;
    reduction_noisy_table_move: 900, 0, 2000, 160;
    reduction_easy_children: 800, 0, 2000, 160;
    reduction_correction: 6, 0, 20, 2;
    reduction_quiet_history: 100, 30, 220, 12;
    reduction_noisy_history: 100, 20, 260, 16;
    deeper_margin: 45, 10, 120, 8;
    shallower_margin: 8, 0, 30, 3;

    good_capture_history: 28, 0, 80, 6;
    order_victim: 10, 3, 24, 2;
    order_check: 10000, 0, 24000, 1800;
    order_threat: 18, 0, 40, 3;

    bonus_per_depth: 170, 60, 380, 20;
    bonus_max: 1700, 700, 3200, 180;
    malus_per_depth: 220, 60, 600, 28;
    malus_max: 1500, 600, 3200, 180;
    late_move_bonus: 170, 0, 400, 25;
    fail_low_bonus_percent: 70, 0, 200, 14;
    correction_rate: 32, 8, 80, 5;
    correction_pawn: 80, 20, 180, 10;
    correction_non_pawn: 72, 20, 180, 10;
    correction_recent_moves: 64, 0, 180, 10;

    time_node_share_base: 230, 160, 320, 12;
    time_node_share_slope: 170, 80, 200, 10;
    time_unstable: 135, 100, 200, 8;
    time_stability_step: 6, 0, 10, 1;
    time_score_drop: 60, 0, 160, 12;
}
