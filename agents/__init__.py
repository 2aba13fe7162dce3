"""Teachers, learners and samplers: one file and one line here each."""

REGISTRY = {
    "optimal": "teachgym.agents.optimal:Optimal",
    "honest": "teachgym.agents.honest:Honest",
    "greedy": "teachgym.agents.greedy:Greedy",
    "teaching-set": "teachgym.agents.teaching_set:TeachingSet",
    "random": "teachgym.agents.random_teacher:RandomTeacher",
}
