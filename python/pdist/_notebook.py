"""The HTML report, as a part of somebody else's page.

The report escapes every '<' and quote of the user's text, so these patterns meet only its own tags.
"""
import re
import uuid

SCOPE = "pdist-report"
# These keep Jupyter from typesetting "$" and from listing the report's headings as its own.
CLASSES = f"{SCOPE} tex2jax_ignore mathjax_ignore"
HEADING_CLASS = "jp-toc-ignore"


def scoped(selector: str) -> str:
    whole_page = re.match(r"(:root|html|body)\b", selector)
    return f".{SCOPE}" + (selector[whole_page.end():] if whole_page else f" {selector}")


def embeddable(page: str) -> str:
    """One element whose style stays within it, and whose anchors no other report has."""
    style = page[page.index("<style>") + len("<style>"):page.index("</style>")]
    body = page[page.index("<body>") + len("<body>"):page.rindex("</body>")]
    style = re.sub(r"(?:^|(?<=[{}]))([^{}@]+)\{", lambda rule: ",".join(
        scoped(selector.strip()) for selector in rule[1].split(",")) + "{", style)
    unique = f"pdist-{uuid.uuid4().hex[:12]}-"
    body = re.sub(r'( id="| href="#)', rf"\1{unique}", body)
    body = re.sub(r"<(h[12]) ", rf'<\1 class="{HEADING_CLASS}" ', body)
    return f'<div class="{CLASSES}"><style>{style}</style>{body}</div>'
