"""HCR: train a panel of specialised agents by distillation, reinforcement and debate."""
