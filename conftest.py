"""Settings for every test, the notebooks included."""

import os

# Whether a progress bar appears depends on the machine's speed, so nbval must not see one.
os.environ["TQDM_DISABLE"] = "1"
