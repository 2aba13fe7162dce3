"""The Gymnasium environments."""

import gymnasium

gymnasium.register(
    "teachgym/Teach-v0", "teachgym.envs.teach:TeachEnv", vector_entry_point="teachgym.envs.vector:make_teach_vector"
)
gymnasium.register(
    "teachgym/Query-v0", "teachgym.envs.query:QueryEnv", vector_entry_point="teachgym.envs.looped:make_query_vector"
)
gymnasium.register(
    "teachgym/Predict-v0",
    "teachgym.envs.predict:PredictEnv",
    vector_entry_point="teachgym.envs.looped:make_predict_vector",
)
