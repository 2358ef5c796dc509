"""Made-up questions, and logs of them as lm-evaluation-harness and Inspect write them."""

import json
import random
import zipfile

import numpy as np
import pandas as pd


def questions(size, seed=0):
    """From 3 to 40 words, of which some occur once. A third are of each subject."""
    dice = random.Random(seed)
    texts = [
        " ".join(f"w{int(dice.paretovariate(0.5)) % 9999}" for _ in range(dice.randint(3, 40)))
        + f" q{number}?"
        for number in range(size)
    ]
    subjects = [dice.choice(["art", "law", "physics"]) for _ in texts]
    return pd.DataFrame({"id": range(size), "text": texts, "subject": subjects})


def planted(size, seed, *, is_binary=True, on_length=0.2, on_physics=0.2):
    """Losses rise with the quartile of length, and in physics. Also returns what each truly costs."""
    table, dice = questions(size, seed), np.random.default_rng(seed)
    length = table["text"].str.split().str.len().to_numpy()
    quartile = np.digitize(length, np.quantile(length, [0.25, 0.5, 0.75], method="lower"))
    costs = {"length": on_length * quartile / 2, "subject": on_physics * (table["subject"] == "physics")}
    loss = 0.15 + sum(costs.values())
    if is_binary:
        table["correct"] = dice.random(size) >= loss
    else:
        table["loss"] = 100 * loss * dice.gamma(3, 1 / 3, size)
    return table, {cause: 100 * each.mean() for cause, each in costs.items()}


def generated(number, question, answer, target="7", **more):
    prompt = f"Question: What is 1 + {number % 5}?\nAnswer: 3\n\nQuestion: {question}\nAnswer:"
    return {
        "doc_id": number,
        "doc": {"question": question, "answer": target},
        "target": target,
        "arguments": {"gen_args_0": {"arg_0": prompt, "arg_1": {"until": ["\n"]}}},
        "resps": [[f"I think {answer}"]],
        "filtered_resps": [answer],
        "exact_match": float(answer == target),
        **more,
    }


def chosen(number, question, choices, likelihoods, target):
    norm = np.divide(likelihoods, list(map(len, choices)))
    return {
        "doc_id": number,
        "doc": {"question": question, "choices": choices, "label": target},
        "target": str(target),
        "arguments": {
            f"gen_args_{place}": {"arg_0": f"Q: {question}\nA:", "arg_1": f" {choice}"}
            for place, choice in enumerate(choices)
        },
        "resps": [[[str(each), "False"]] for each in likelihoods],
        "filtered_resps": [[str(each), "False"] for each in likelihoods],
        "filter": "none",
        "metrics": ["acc", "acc_norm"],
        "acc": float(np.argmax(likelihoods) == target),
        "acc_norm": float(np.argmax(norm) == target),
    }


def harness_log(rows):
    return "samples.jsonl", "".join(json.dumps(row) + "\n" for row in rows)


def sample(number, value, answer="B", epoch=1):
    return {
        "id": number,
        "epoch": epoch,
        "input": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": f"Why {number}?"}],
        "choices": ["no", "yes", "maybe so"],
        "target": "C",
        "output": {"choices": [{"message": {"content": [{"type": "text", "text": f"ANSWER: {answer}"}]}}]},
        "scores": {"choice": {"value": value, "answer": answer}} if value else None,
    }


def inspect_log(path, samples, *, ids, has_ended=True, reducer=None):
    header = {"eval": {"model": "mock/model", "dataset": {"sample_ids": list(ids)}}}
    header["eval"]["config"] = {"epochs_reducer": reducer and [reducer]}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_journal/start.json", json.dumps(header))
        for each in samples:
            archive.writestr(f"samples/{each['id']}_epoch_{each['epoch']}.json", json.dumps(each))
        if has_ended:
            archive.writestr("header.json", json.dumps({**header, "status": "success"}))
    return path
