"""Settings for the HTML report."""

from pydantic import Field

from pictolex.config.base import Settings


class ReportSettings(Settings):
    """What the report shows of each word. The dictionary files hold everything regardless."""

    megabytes: float = Field(100, ge=1)
    """The report stays under this size, by showing fewer photos, captions and candidates."""
    examples: int = Field(3, ge=0, le=12)
    """The most captions shown for a word."""
    photos: bool = True
    """Whether captions come with thumbnails. Turn it off for photos that may not be shared."""
    candidates: int = Field(10, ge=1, le=20)
    """The most translations shown for a word."""
