from annotated import check_uses


def test_a_language_without_a_resolver_is_certain_only_in_the_scope_of_the_definition(tree):
    check_uses(tree, {
        "a.rb": """
            def «target»purge
            end

            def nightly(queue)
              «certain call in nightly»purge() # purge it
              queue.«possible»purge
              puts "we purge at night"
            end
        """,
        "b.rb": "«possible call»purge()\n",
    })  # fmt: skip


def test_a_config_value_or_a_template_may_be_a_use_and_prose_is_none(tree):
    check_uses(tree, {
        "jobs.py": "def «target»purge(): ...\n",
        "cron.yml": "nightly: jobs.«possible»purge\nnote: we purge at night\n# purge\nlist:\n  - «possible»purge\n",
        "pyproject.toml": '[project.scripts]\nclean = "jobs:«possible»purge"\nlog = "purge.log"\n',
        "page.html": "<p>{{ «possible call»purge() }}</p>\n",
        "README.md": "Call `purge()`.\n",
    })  # fmt: skip
