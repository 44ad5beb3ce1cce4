"""Each method's equation, pseudocode and backup diagram, written out as a reader sees them."""

SARSA = "Q(St, At) ← Q(St, At) + α [Rt+1 + γ Q(St+1, At+1) − Q(St, At)]"
Q_LEARNING = "Q(St, At) ← Q(St, At) + α [Rt+1 + γ maxa Q(St+1, a) − Q(St, At)]"
TD = "V(St) ← V(St) + α [Rt+1 + γ V(St+1) − V(St)]"
MONTE_CARLO = "Gt = Rt+1 + γ Gt+1; V(St) ← V(St) + α [Gt − V(St)]"
EXPECTATION = "Vk+1(St) ← Σa π(a|St) Σs′,r p(s′, r|St, a) [r + γ Vk(s′)]"
TOWARDS_N_STEPS = "Q(St, At) ← Q(St, At) + α [Gt:t+n − Q(St, At)]"
EQUATIONS = {
    "sarsa": SARSA,
    "q-learning": Q_LEARNING,
    "dyna-q": Q_LEARNING,
    "dyna-q-plus": "Q(St, At) ← Q(St, At) + α [Rt+1 + bonus + γ maxa Q(St+1, a) − Q(St, At)]",
    "prioritized-sweeping": Q_LEARNING,
    "expected-sarsa": "Q(St, At) ← Q(St, At) + α [Rt+1 + γ Σa π(a|St+1) Q(St+1, a) − Q(St, At)]",
    "double-q": (
        "Q1(St, At) ← Q1(St, At) + α [Rt+1 + γ Q2(St+1, argmaxa Q1(St+1, a)) − Q1(St, At)]"
    ),
    "sarsa-lambda": (
        "δ = Rt+1 + γ Q(St+1, At+1) − Q(St, At); Q(s, a) ← Q(s, a) + α δ z(s, a), for all s, a"
    ),
    "q-lambda": (
        "δ = Rt+1 + γ maxa Q(St+1, a) − Q(St, At); Q(s, a) ← Q(s, a) + α δ z(s, a), for all s, a"
    ),
    "n-step-td": "Gt:t+n = Rt+1 + … + γⁿ⁻¹ Rt+n + γⁿ V(St+n); V(St) ← V(St) + α [Gt:t+n − V(St)]",
    "n-step-sarsa": "Gt:t+n = Rt+1 + … + γⁿ⁻¹ Rt+n + γⁿ Q(St+n, At+n); " + TOWARDS_N_STEPS,
    "tree-backup": (
        "Gt:t+n = Rt+1 + γ [π(At+1|St+1) Gt+1:t+n + Σother a π(a|St+1) Q(St+1, a)]; "
        + TOWARDS_N_STEPS
    ),
    "sarsa-episodic": SARSA,
    "mc-control": "Gt = Rt+1 + γ Gt+1; Q(St, At) ← Q(St, At) + α [Gt − Q(St, At)]",
    "td": TD,
    "td-lambda": "δ = Rt+1 + γ V(St+1) − V(St); V(s) ← V(s) + α δ z(s), for all s",
    "td-episodic": TD,
    "mc-first-visit": MONTE_CARLO,
    "mc-every-visit": MONTE_CARLO,
    "batch-td": "Σvisits [Rt+1 + γ V(St+1) − V(St)] = 0",
    "batch-mc": "Gt = Rt+1 + γ Gt+1; V(St) ← V(St) + (1/n) [Gt − V(St)]",
    "policy-evaluation": EXPECTATION,
    "policy-iteration": EXPECTATION,
    "value-iteration": "Vk+1(St) ← maxa Σs′,r p(s′, r|St, a) [r + γ Vk(s′)]",
    "rollout": "Q(St, a) ← (1/n) Σk Gk",
}

PSEUDOCODE = {
    "sarsa": """
        for each episode, from a start S:
          choose A ε-greedily from Q
          until S is terminal:
            take A; see R and S′
            choose A′ ε-greedily from Q
            Q(S, A) ← Q(S, A) + α [R + γ Q(S′, A′) − Q(S, A)]
            S ← S′; A ← A′""",
    "q-learning": """
        for each episode, from a start S:
          until S is terminal:
            choose A ε-greedily from Q
            take A; see R and S′
            Q(S, A) ← Q(S, A) + α [R + γ maxa Q(S′, a) − Q(S, A)]
            S ← S′""",
    "expected-sarsa": """
        for each episode, from a start S:
          until S is terminal:
            choose A ε-greedily from Q
            take A; see R and S′
            Q(S, A) ← Q(S, A) + α [R + γ Σa π(a|S′) Q(S′, a) − Q(S, A)]
            S ← S′""",
    "double-q": """
        for each episode, from a start S:
          until S is terminal:
            choose A ε-greedily from (Q1 + Q2) / 2
            take A; see R and S′
            by a coin's flip, swap the roles of 1 and 2
            Q1(S, A) ← Q1(S, A) + α [R + γ Q2(S′, argmaxa Q1(S′, a)) − Q1(S, A)]
            S ← S′""",
    "sarsa-lambda": """
        for each episode, from a start S, with every z(s, a) = 0:
          choose A ε-greedily from Q
          until S is terminal:
            take A; see R and S′
            choose A′ ε-greedily from Q
            δ ← R + γ Q(S′, A′) − Q(S, A)
            z(S, A) ← 1
            for all s, a:
              Q(s, a) ← Q(s, a) + α δ z(s, a)
              z(s, a) ← γ λ z(s, a)
            S ← S′; A ← A′""",
    "q-lambda": """
        for each episode, from a start S, with every z(s, a) = 0:
          until S is terminal:
            choose A ε-greedily from Q
            take A; see R and S′
            if A was not greedy, every z(s, a) ← 0
            δ ← R + γ maxa Q(S′, a) − Q(S, A)
            z(S, A) ← 1
            for all s, a:
              Q(s, a) ← Q(s, a) + α δ z(s, a)
              z(s, a) ← γ λ z(s, a)
            S ← S′""",
    "n-step-td": """
        for each episode, from a start S:
          until S is terminal:
            choose A by the policy
            take A; see R and S′; this step waits
            while n steps wait, or at the end any do:
              G ← their discounted rewards + γⁿ V(S′)
              for the oldest: V(s) ← V(s) + α [G − V(s)]
            S ← S′""",
    "n-step-sarsa": """
        for each episode, from a start S:
          choose A ε-greedily from Q
          until S is terminal:
            take A; see R and S′; this step waits
            choose A′ ε-greedily from Q
            while n steps wait, or at the end any do:
              G ← their discounted rewards + γⁿ Q(S′, A′)
              for the oldest: Q(s, a) ← Q(s, a) + α [G − Q(s, a)]
            S ← S′; A ← A′""",
    "tree-backup": """
        for each episode, from a start S:
          until S is terminal:
            choose A ε-greedily from Q
            take A; see R and S′; this step waits
            while n steps wait, or at the end any do:
              G ← Σa π(a|S′) Q(S′, a)
              for each but the oldest, last first: G ← π(a|s) (r + γ G) + Σb≠a π(b|s) Q(s, b)
              for the oldest: Q(s, a) ← Q(s, a) + α [r + γ G − Q(s, a)]
            S ← S′""",
    "dyna-q": """
        for each episode, from a start S:
          until S is terminal:
            choose A ε-greedily from Q
            take A; see R and S′
            Q(S, A) ← Q(S, A) + α [R + γ maxa Q(S′, a) − Q(S, A)]
            Model(S, A) ← R, S′
            for each planning step:
              draw a visited s, and an a tried there
              r, s′ ← Model(s, a)
              Q(s, a) ← Q(s, a) + α [r + γ maxb Q(s′, b) − Q(s, a)]
            S ← S′""",
    "dyna-q-plus": """
        for each episode, from a start S:
          until S is terminal:
            choose A ε-greedily from Q
            take A; see R and S′
            Q(S, A) ← Q(S, A) + α [R + γ maxa Q(S′, a) − Q(S, A)]
            Model(S, A) ← R, S′
            for each planning step:
              draw a visited s, and any a, untried for τ steps
              r, s′ ← Model(s, a), or 0, s if never tried
              Q(s, a) ← Q(s, a) + α [r + κ√τ + γ maxb Q(s′, b) − Q(s, a)]
            S ← S′""",
    "prioritized-sweeping": """
        for each episode, from a start S:
          until S is terminal:
            choose A ε-greedily from Q
            take A; see R and S′
            Model(S, A) ← R, S′
            queue S, A by its |TD error|, if above θ
            for each planning step, while any is queued:
              take the first s, a; r, s′ ← Model(s, a)
              Q(s, a) ← Q(s, a) + α [r + γ maxb Q(s′, b) − Q(s, a)]
              queue likewise each pair that leads to s
            S ← S′""",
    "sarsa-episodic": """
        for each episode, from a start S:
          choose A ε-greedily from Q
          until S is terminal:
            take A; see R and S′
            choose A′ ε-greedily from Q
            S ← S′; A ← A′
          take all targets from the old estimates
          for each step, in order:
            Q(S, A) ← Q(S, A) + α [R + γ Q(S′, A′) − Q(S, A)]""",
    "mc-control": """
        for each episode, from a start S:
          choose A ε-greedily from Q
          until S is terminal:
            take A; see R and S′
            choose A′ ε-greedily from Q
            S ← S′; A ← A′
          work back: G = R + γ G′
          for each first visit, in order:
            Q(S, A) ← Q(S, A) + α [G − Q(S, A)]""",
    "td": """
        for each episode, from a start S:
          until S is terminal:
            choose A by the policy
            take A; see R and S′
            V(S) ← V(S) + α [R + γ V(S′) − V(S)]
            S ← S′""",
    "td-lambda": """
        for each episode, from a start S, with every z(s) = 0:
          until S is terminal:
            choose A by the policy
            take A; see R and S′
            δ ← R + γ V(S′) − V(S)
            z(S) ← 1
            for all s:
              V(s) ← V(s) + α δ z(s)
              z(s) ← γ λ z(s)
            S ← S′""",
    "td-episodic": """
        for each episode, from a start S:
          until S is terminal:
            choose A by the policy
            take A; see R and S′
            S ← S′
          take all targets from the old estimates
          for each step, in order:
            V(S) ← V(S) + α [R + γ V(S′) − V(S)]""",
    "mc-first-visit": """
        for each episode, from a start S:
          until S is terminal:
            choose A by the policy
            take A; see R and S′
            S ← S′
          work back: G = R + γ G′
          for each first visit, in order:
            V(S) ← V(S) + α [G − V(S)]""",
    "mc-every-visit": """
        for each episode, from a start S:
          until S is terminal:
            choose A by the policy
            take A; see R and S′
            S ← S′
          work back: G = R + γ G′
          for each step, in order:
            V(S) ← V(S) + α [G − V(S)]""",
    "batch-td": """
        for each episode, from a start S:
          until S is terminal:
            choose A by the policy
            take A; see R and S′
            S ← S′
          over all episodes, solve Σvisits [R + γ V(S′) − V(S)] = 0""",
    "batch-mc": """
        for each episode, from a start S:
          until S is terminal:
            choose A by the policy
            take A; see R and S′
            S ← S′
          work back: G = R + γ G′
          for each step, in order:
            V(S) ← V(S) + (1/n) [G − V(S)]""",
    "policy-evaluation": """
        for each sweep k, until V stops changing:
          for each state S:
            Vk+1(S) ← Σa π(a|S) Σs′,r p(s′, r|S, a) [r + γ Vk(s′)]""",
    "policy-iteration": """
        until π stops changing:
          for each sweep k of a few, for each state S:
            Vk+1(S) ← Σa π(a|S) Σs′,r p(s′, r|S, a) [r + γ Vk(s′)]
          for each state S:
            make π(S) greedy about V""",
    "value-iteration": """
        for each sweep k, until V stops changing:
          for each state S:
            Vk+1(S) ← maxa Σs′,r p(s′, r|S, a) [r + γ Vk(s′)]""",
    "rollout": """
        for each episode, from a start S:
          until S is terminal:
            for each a, simulate random play: Q(S, a) ← (1/n) Σk Gk
            choose the best A
            take A; see R and S′
            S ← S′""",
}

# ○ is a state, ● an action and □ the end. Children are in brackets, and ~ marks an unused branch.
WHOLE_EPISODE = "○(●(⋮(□)))"
DIAGRAMS = {
    "sarsa": "●(○(● ~● ~●))",
    "q-learning": "●(○ max(~● ● ~●))",
    "expected-sarsa": "●(○ Σ(● ● ●))",
    "double-q": "●(○ Q? picks, Q? values(~● ● ~●))",
    "sarsa-lambda": "●(○(● ~● ~●))",
    "q-lambda": "●(○ max(~● ● ~●))",
    "n-step-td": "○(●(○(●(□))))",
    "n-step-sarsa": "●(○(●(□)))",
    "tree-backup": "●(○ Σ(~● ● ~●))",
    "dyna-q": "●(○ max(~● ● ~●))",
    "dyna-q-plus": "●(○ max(~● ● ~●))",
    "prioritized-sweeping": "●(○ max(~● ● ~●))",
    "sarsa-episodic": "●(○(● ~● ~●))",
    "mc-control": f"●({WHOLE_EPISODE})",
    "td": "○(●(○))",
    "td-lambda": "○(●(○))",
    "td-episodic": "○(●(○))",
    "mc-first-visit": f"○(●({WHOLE_EPISODE}))",
    "mc-every-visit": f"○(●({WHOLE_EPISODE}))",
    "batch-td": "○(●(○))",
    "batch-mc": f"○(●({WHOLE_EPISODE}))",
    "policy-evaluation": "○ Σ(●(□) ●(○))",
    "policy-iteration": "○ Σ(●(□) ●(○))",
    "value-iteration": "○ max(●(□) ~●(~○))",
    "rollout": "○ max(●(○(⋮(□))) ~●(~○(~⋮(~□))))",
}
