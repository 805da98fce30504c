"""Tells which flickering light a person looks at, from the covariances of their EEG.

    python examples/eeg.py [EPOCHS.npz]

The file holds X (trials, channels, samples at 256 Hz), y, subject and session. Without one, the
signals are simulated.
"""

import sys

import numpy as np
import riemetric as rm
from scipy.signal import butter, sosfiltfilt
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

RATE = 256
FLICKERS = (13, 17, 21)


def simulate(trials=96, channels=8, seconds=3):
    generator = np.random.default_rng(0)
    y = np.resize(FLICKERS, trials)
    times = np.arange(seconds * RATE) / RATE + generator.random((trials, 1, 1))
    response = generator.normal(size=(channels, 1)) * np.sin(2 * np.pi * y[:, None, None] * times)
    X = 0.1 * response + generator.normal(size=response.shape)
    return {"X": X, "y": y, "subject": np.zeros(trials), "session": np.arange(trials) // 24}


def filter_bank(X):
    """One copy of the channels for each frequency, so that covariances carry the spectrum."""
    bands = [butter(4, (f - 0.5, f + 0.5), "bandpass", fs=RATE, output="sos") for f in FLICKERS]
    return np.concatenate([sosfiltfilt(band, X) for band in bands], axis=1)


def predict_each_recording(pipeline, data):
    """Each recording is labelled by a model trained on the same subject's other recordings."""
    X, y, subject, session = filter_bank(data["X"]), data["y"], data["subject"], data["session"]
    predictions = np.empty_like(y)
    for person, recording in set(zip(subject, session, strict=True)):
        test = (subject == person) & (session == recording)
        train = (subject == person) & ~test
        predictions[test] = pipeline.fit(X[train], y[train]).predict(X[test])
    return predictions


def pipelines(library=rm):
    return {
        "MDM": make_pipeline(library.Covariances("oas"), library.MDM()),
        "tangent space": make_pipeline(
            library.Covariances("oas"), library.TangentSpace(), LogisticRegression()
        ),
    }


if __name__ == "__main__":
    data = dict(np.load(sys.argv[1])) if sys.argv[1:] else simulate()
    for name, pipeline in pipelines().items():
        correct = (predict_each_recording(pipeline, data) == data["y"]).sum()
        print(f"{name}: {correct} of {len(data['y'])} trials")
