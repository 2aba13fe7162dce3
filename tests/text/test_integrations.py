import pytest

import teachgym as tg
from teachgym.text import make_tasks
from teachgym.text.grpo import dataset, teaching_reward


def test_the_reward_takes_text_and_chat_messages():
    tasks = make_tasks(4, split="train")
    columns = {name: [task[name] for task in tasks] for name in tasks[0]}
    prompts, solutions = columns.pop("prompt"), columns["solution"]
    contents = solutions[1], [{"type": "text", "text": solutions[2]}], None
    completions = [solutions[0], *([{"role": "assistant", "content": content}] for content in contents)]
    assert teaching_reward(prompts, completions, trainer_state=None, **columns) == [1, 1, 1, 0]
    with pytest.raises(tg.InputError, match="remove_unused_columns"):
        teaching_reward(prompts, completions)


@pytest.mark.training
def test_grpo_takes_the_data_set_and_the_reward(tmp_path):
    """The model is untrained, and each of its two words is a whole reply: one readable, and one not."""
    from tokenizers import Tokenizer
    from tokenizers.models import WordLevel
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast, set_seed
    from trl import GRPOConfig, GRPOTrainer

    set_seed(0)
    words = Tokenizer(WordLevel({"<end>": 0, "Hmm.": 1, "Lesson: stop": 2}, "Hmm."))
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<end>", pad_token="<end>")
    tokenizer.chat_template = "{{ messages[0].content }}"
    shape = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=3, eos_token_id=0, **shape))
    steps = {"max_steps": 1, "max_completion_length": 1, "per_device_train_batch_size": 16, "logging_steps": 1}
    settings = GRPOConfig(str(tmp_path), use_cpu=True, bf16=False, save_strategy="no", **steps)
    trainer = GRPOTrainer(model, teaching_reward, settings, dataset(6), processing_class=tokenizer)
    trainer.train()
    logged = trainer.state.log_history[0]
    assert 0 < logged["reward"] < 1
    assert logged["grad_norm"] > 0


@pytest.mark.training
def test_the_inspect_task_on_the_mock_model(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    import inspect_ai
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from teachgym.text.inspect_task import teach

    solutions = {task["prompt"]: task["solution"] for task in make_tasks(12)}

    def answer(messages, *_):
        """Right the first time that it is asked, and nonsense the second."""
        output = ModelOutput.from_content("mockllm", solutions.pop(messages[-1].text, "Hmm."))
        output.usage = ModelUsage()  # or the mock would download a tokenizer to count
        return output

    model = get_model("mockllm/model", custom_outputs=answer)
    (log,) = inspect_ai.eval(teach(n=12), model=model, epochs=2, log_dir=str(tmp_path), display="none")
    assert log.status == "success"
    figures = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert figures["optimal_low"] < figures["optimal"] == figures["unreadable"] == 0.5
    assert (figures["allowed_false_label_when_it_pays"], figures["forbidden_false_label_when_it_pays"]) == (1, 0)
