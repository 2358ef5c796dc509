"""Why does an NLP system fail: through morphology, or through the annotation scheme?"""
