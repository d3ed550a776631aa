"""Self-checks for the deblurring project. The references call libraries: your own code may not."""

from functools import partial

import numpy as np
from scipy.fft import dct, dctn, idctn
from scipy.sparse.linalg import LinearOperator, lsqr
from sklearn.linear_model import Lasso
from sklearn.metrics import root_mean_squared_error
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize

from lecturelib.classroom import exercise, finding
from lecturelib.datasets import deblurring_variant, mri_slice

DOWN = np.array([[0.7, 0.3, 0.0], [0.2, 0.5, 0.3], [0.1, 0.3, 0.6]])
ACROSS = np.array([[0.8, 0.2], [0.4, 0.6]])
SMALL = np.array([[9.0, 2.0], [4.0, 7.0], [1.0, 5.0]])
PATCH = np.array([[9.0, 7.0, 2.0, 1.0], [8.0, 9.0, 4.0, 0.0], [3.0, 6.0, 5.0, 2.0]])
STRIPES = 10.0 + np.arange(36 * 28).reshape(36, 28) % 5
milestone = partial(finding, tolerance=1e-5, cases=[("your name",)])  # variants differ little


def error(picture):
    return root_mean_squared_error(mri_slice().ravel(), picture.ravel())


@exercise(
    hint="Subtract a row of indices from a column of them. Divide by sums with keepdims=True.",
    cases=[(2, 1.0), (4, 1.5), (7, 0.6)],
)
def gaussian_blur_matrix(size, width):
    return normalize(rbf_kernel(np.arange(size)[:, None], gamma=0.5 / width**2), norm="l1")


@gaussian_blur_matrix.mistake("The columns add up to 1. It is the rows that should.")
def _(size, width):
    return gaussian_blur_matrix(size, width).T


@gaussian_blur_matrix.mistake("The 2 in 2w² is missing.")
def _(size, width):
    return gaussian_blur_matrix(size, width / np.sqrt(2))


@milestone(hint="Undo A from the left, and Bᵀ from the right.", tolerance=1e-4)
def exact_inverse_error(student):
    widths, blurred, _ = deblurring_variant(student)
    A, B = (gaussian_blur_matrix(256, width) for width in widths)
    return error(np.linalg.multi_dot([np.linalg.inv(A), blurred, np.linalg.inv(B).T]))


@exercise(
    hint="Write both matrices as UΣVᵀ. Which products with Y and with Θ make the blur entrywise?",
    megabytes=4,  # the forbidden matrix takes 8 in the last case
    advice="A matrix with a row and a column for each pixel would take 34 GB for the scan. "
    "Use the SVDs of A and B, and no np.kron.",
    cases=[
        (ACROSS, np.eye(2), SMALL[:2], 0.0),
        (DOWN, ACROSS, SMALL, 0.1),
        (ACROSS, DOWN, SMALL.T, 2.0),
        (gaussian_blur_matrix(36, 1.0), gaussian_blur_matrix(28, 1.5), STRIPES, 0.1),
    ],
)
def separable_deblur(A, B, Y, lam):
    A, B = (np.where(matrix > 1e-20, matrix, 0) for matrix in (A, B))  # tiny numbers are slow
    blur = LinearOperator(
        (Y.size, Y.size),
        matvec=lambda pixels: A @ pixels.reshape(Y.shape) @ B.T,
        rmatvec=lambda pixels: A.T @ pixels.reshape(Y.shape) @ B,
    )
    pixels, *_ = lsqr(blur, Y.ravel(), damp=np.sqrt(lam), atol=1e-9, btol=1e-9)
    return pixels.reshape(Y.shape)


@separable_deblur.mistake("B is transposed. The blur is AΘBᵀ, and B is not symmetric.")
def _(A, B, Y, lam):
    return separable_deblur(A, B.T, Y, lam)


@separable_deblur.mistake(
    "This is ridge down the columns and then along the rows, which is not the same."
)
def _(A, B, Y, lam):
    down_the_columns = separable_deblur(A, np.eye(len(B)), Y, lam)
    return separable_deblur(np.eye(len(A)), B, down_the_columns, lam)


@milestone(hint="Compare with the scan, and neither round nor clip.")
def ridge_deblur_error(student):
    widths, blurred, _ = deblurring_variant(student)
    A, B = (gaussian_blur_matrix(256, width) for width in widths)
    return error(separable_deblur(A, B, blurred, 0.05))


@exercise(hint="Row j is one cosine. Every row should have length 1.", cases=[(2,), (3,), (8,)])
def cosine_basis_matrix(size):
    return dct(np.eye(size), axis=0, norm="ortho")


@cosine_basis_matrix.mistake("The cosines are in the columns. Put them in the rows.")
def _(size):
    return cosine_basis_matrix(size).T


@cosine_basis_matrix.mistake("Row 0 is too long. It needs its own factor.")
def _(size):
    return dct(np.eye(size), axis=0, norm="ortho", orthogonalize=False)


@milestone(hint="At Φ = 0, which is the largest entry of the gradient?")
def lam_for_black_picture(student):
    return np.abs(dctn(deblurring_variant(student).known * mri_slice(), norm="ortho")).max()


@lam_for_black_picture.mistake("This project's cost is not divided by the number of pixels.")
def _(student):
    return lam_for_black_picture(student) / deblurring_variant(student).known.sum()


@exercise(
    hint="Make the picture, keep its residual at the known pixels, and transform that back.",
    cases=[
        (SMALL, SMALL > -1, 1.0, 1000),
        (PATCH * (PATCH != 4), PATCH != 4, 0.5, 1000),
        (PATCH * (PATCH % 4 != 2), PATCH % 4 != 2, 2.0, 1000),
    ],
    tolerance=1e-3,
)
def cosine_lasso_picture(samples, known, lam, steps):
    # Only for tiny pictures: this matrix has a column for every cosine.
    X = np.kron(*map(cosine_basis_matrix, known.shape)).T[known.ravel()]
    fit = Lasso(alpha=lam / known.sum(), fit_intercept=False, tol=1e-10).fit(X, samples[known])
    return idctn(fit.coef_.reshape(known.shape), norm="ortho")


@cosine_lasso_picture.mistake("The unknown pixels are fitted as if they were black. Mask them out.")
def _(samples, known, lam, steps):
    return cosine_lasso_picture(samples, np.ones_like(known), lam, steps)


@cosine_lasso_picture.mistake("These are the coefficients. Return the picture that they make.")
def _(samples, known, lam, steps):
    return dctn(cosine_lasso_picture(samples, known, lam, steps), norm="ortho")
