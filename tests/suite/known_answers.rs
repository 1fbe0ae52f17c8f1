//! Worked examples: Li Hang's boxes, the weather, and sentences for jieba's two models.

use hmmkit::text::Segmenter;
use hmmkit::{BaumWelch, Cell, Floor, MIN_FLOAT, Model, StopReason};

use crate::support::*;

const BALLS: [&str; 3] = ["Red", "White", "Red"];
const BOXES: [&str; 3] = ["1", "2", "3"];

#[track_caller]
fn assert_best_paths(model: &str, symbols: [&str; 3], expected: &[(&str, f64)]) {
    let model = builtin::<TextModel>(model);
    let paths: Vec<_> = model.decoder().n_best(symbols).unwrap().collect();
    assert_eq!(paths.len(), model.states().len().pow(3));
    assert_eq!(paths[0], model.decoder().decode(symbols).unwrap());
    for (path, &(states, probability)) in paths.iter().zip(expected) {
        assert_eq!(joined(path.states()), states);
        assert_near(path.score().prob(), probability, 1e-12);
    }
}

#[test]
fn best_paths() {
    assert_best_paths(
        "boxes",
        BALLS,
        &[("3 3 3", 0.0147), ("3 2 2", 0.01008), ("2 2 2", 0.0096), ("3 2 1", 0.00756)],
    );
    let weather = [
        ("Sunny Rainy Rainy", 0.01344),
        ("Sunny Sunny Rainy", 0.00864),
        ("Rainy Rainy Rainy", 0.00588),
    ];
    assert_best_paths("weather", ["walk", "shop", "clean"], &weather);
}

#[test]
fn likelihoods() {
    for (name, symbols, expected) in
        [("boxes", BALLS, 0.130218), ("weather", ["walk", "shop", "clean"], 0.033612)]
    {
        let model = builtin::<TextModel>(name);
        let mut decoder = model.decoder();
        let trellis = decoder.trellis(symbols).unwrap();
        let by_enumeration = decoder.n_best(symbols).unwrap().map(|path| path.score().prob()).sum();
        let (forward, backward) =
            (trellis.forward_likelihood().prob(), trellis.backward_likelihood().prob());
        assert_figures(
            [decoder.likelihood(symbols).unwrap().prob(), forward, backward, by_enumeration],
            &[expected; 4],
        );
    }
}

#[test]
fn boxes_tables() {
    let model = builtin::<TextModel>("boxes");
    let trellis = model.decoder().trellis(BALLS).unwrap();
    let table =
        |value: fn(Cell<&String>) -> f64| (0..3).flat_map(|at| trellis.column(at)).map(value);
    assert_figures(
        table(|cell| cell.alpha.prob()),
        &[0.1, 0.16, 0.28, 0.077, 0.1104, 0.0606, 0.04187, 0.035512, 0.052836],
    );
    assert_figures(
        table(|cell| cell.beta.prob()),
        &[0.2451, 0.2622, 0.2277, 0.54, 0.49, 0.57, 1.0, 1.0, 1.0],
    );
    assert_figures(
        table(|cell| cell.delta.prob()),
        &[0.1, 0.16, 0.28, 0.028, 0.0504, 0.042, 0.00756, 0.01008, 0.0147],
    );
    assert_eq!(
        joined((0..3).flat_map(|at| trellis.column(at)).filter_map(|cell| cell.psi)),
        "3 3 3 2 2 3"
    );
    assert_figures(
        (0..3).map(|at| trellis.scale_factor(at).unwrap().prob()),
        &[0.54, 0.248 / 0.54, 0.130218 / 0.248],
    );

    let gamma =
        [0.188223, 0.322167, 0.489610, 0.319311, 0.415426, 0.265263, 0.321538, 0.272712, 0.405750];
    let posteriors = model.decoder().posteriors(BALLS).unwrap();
    assert_figures(table(|cell| cell.gamma), &gamma);
    assert_figures((0..3).flat_map(|at| posteriors.distribution(at)).map(|entry| entry.1), &gamma);
    assert_figures(
        BOXES.map(|to| posteriors.transition(0, "1", to)),
        &[0.103672, 0.045155, 0.039395],
    );
}

#[test]
fn boxes_distributions_and_paths() {
    let model = builtin::<TextModel>("boxes");
    let mut decoder = model.decoder();
    assert_eq!(decoder.decode_posterior(BALLS).unwrap().states(), ["3", "2", "3"]);
    let after = |steps| model.state_distribution(steps).unwrap().into_iter().map(|entry| entry.1);
    assert_figures(after(1).chain(after(2)), &[0.3, 0.36, 0.34, 0.326, 0.342, 0.332]);
    let filtered = &decoder.filter(BALLS).unwrap()[1];
    assert_figures(
        filtered.iter().map(|entry| entry.1),
        &[0.077, 0.1104, 0.0606].map(|alpha| alpha / 0.248),
    );
    let score = decoder.score_path(BALLS, ["3", "3", "3"]).unwrap();
    assert_figures(
        [score.of_states(), score.of_symbols(), score.joint()].map(|score| score.prob()),
        &[0.1, 0.147, 0.0147],
    );
}

#[test]
fn boxes_baum_welch() {
    let start = builtin::<TextModel>("boxes");
    let fit = |updates| {
        let options =
            BaumWelch::new().min_state_prob(0.001).min_emission_prob(0.001).max_updates(updates);
        start.fit(["Red White Red Red White Red White White".split(' ')], options).unwrap()
    };
    let first_rows = |model: &TextModel| {
        let (starts, moves) =
            (BOXES.map(|state| model.start(state)), BOXES.map(|to| model.transition("1", to)));
        let emissions = ["Red", "White"].map(|symbol| model.emission("1", symbol));
        starts.into_iter().chain(moves).chain(emissions).map(|score| score.prob())
    };

    let (model, report) = fit(1);
    assert_figures(
        [report.initial_likelihood().log_prob(), report.final_likelihood().log_prob()],
        &[-5.600638, -5.511228],
    );
    assert_figures(
        first_rows(&model),
        &[0.189313, 0.320917, 0.489770, 0.506020, 0.213099, 0.280881, 0.452270, 0.547730],
    );
    assert_eq!(report.stop_reason(), StopReason::MaxUpdates);

    let (model, report) = fit(100);
    assert_eq!((report.updates(), report.stop_reason()), (40, StopReason::Converged));
    assert_figures(
        [report.history()[0].log_prob(), report.final_likelihood().log_prob()],
        &[-5.511228, -1.930589],
    );
    assert_figures(
        first_rows(&model),
        &[0.001002, 0.001, 0.997998, 0.001002, 0.001005, 0.997993, 0.998996, 0.001004],
    );
}

#[test]
fn jieba_seg() {
    let (model, segmenter) =
        (builtin::<Model<String, char>>("jieba-seg"), builtin::<Segmenter>("jieba-seg"));
    for (words, finite, hits, absorbed) in [
        ("小明 硕士 毕业于 中国 科学院 计算 所", -101.632390, 0, None),
        ("前港督 衛奕信 在", -55.524334, 0, None),
        ("王龘 今天 去 北京大学", -50.941161, 1, Some("王 龘 今 天 去 北 京 大 学")),
        // The segmenter folds 讚, which the model lacks.
        ("唯一 可以 讚美 的 是", -43.191904, 1, None),
        ("𠮷野家 的 牛肉 饭", -44.331769, 1, Some("𠮷 野 家 的 牛 肉 饭")),
    ] {
        let text = words.replace(' ', "");
        let score = model.decoder().decode(text.chars()).unwrap().score();
        assert_figures([score.finite_log_prob()], &[finite]);
        assert_eq!((score.floor_hits(), score.log_prob() == MIN_FLOAT), (hits, hits == 1));
        assert_eq!(joined(segmenter.worker().cut(&text)), words);
        assert_eq!(
            joined(segmenter.worker().floor(Floor::Absorb).cut(&text)),
            absorbed.unwrap_or(words)
        );
    }
}

#[test]
fn jieba_pos() {
    let (model, segmenter) =
        (builtin::<Model<String, char>>("jieba-pos"), builtin::<Segmenter>("jieba-pos"));
    for (text, states, finite, hits, words) in [
        (
            "我来到北京清华大学",
            "S-r S-v S-v B-ns E-ns B-nt M-nt M-nt E-nt",
            -49.281773,
            0,
            "我/r 来/v 到/v 北京/ns 清华大学/nt",
        ),
        (
            "王龘今天去北京大学",
            "B-nr E-nr B-t E-t S-v B-nt M-nt M-nt E-nt",
            -44.717557,
            1,
            "王龘/nr 今天/t 去/v 北京大学/nt",
        ),
        ("据了解", "S-p S-ul B-v", -21.013342, 0, "据/p 了解/v"),
        ("淫镕", "B-a E-a", -12.367039, 1, "淫镕/a"),
    ] {
        let path = model.decoder().decode(text.chars()).unwrap();
        assert_eq!((joined(path.states()).as_str(), path.score().floor_hits()), (states, hits));
        assert_figures([path.score().finite_log_prob()], &[finite]);
        assert_eq!(path.ignored_allowed(), if text == "淫镕" { &[1][..] } else { &[] });
        assert_eq!(path.unknown_count(), text.matches('龘').count());
        assert_eq!(joined(segmenter.worker().cut(text)), words);
    }
}
